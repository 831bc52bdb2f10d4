// The phrases of an explanation, in English, Chinese and Japanese. `{0}` and so on stand for its parts.
// A kind of node and a built-in function have theirs in their descriptors.
#pragma once

#include <array>
#include <string>
#include <sutra/rule_set.hpp>

namespace sutra::detail {

using Phrase = std::array<std::string_view, 3>;

[[nodiscard]] std::string fill_phrase(const Phrase& phrase, Language language,
                                      std::initializer_list<std::string_view> parts);

namespace phrases {

// Conditions
inline constexpr std::array<Phrase, 6> comparisons{{
    {"{0} is {1}", "{0} 等于 {1}", "{0} が {1} と等しい"},
    {"{0} is not {1}", "{0} 不等于 {1}", "{0} が {1} と異なる"},
    {"{0} is less than {1}", "{0} 小于 {1}", "{0} が {1} より小さい"},
    {"{0} is at most {1}", "{0} 小于或等于 {1}", "{0} が {1} 以下"},
    {"{0} is greater than {1}", "{0} 大于 {1}", "{0} が {1} より大きい"},
    {"{0} is at least {1}", "{0} 大于或等于 {1}", "{0} が {1} 以上"},
}};
inline constexpr Phrase conjunction{" and ", " 且 ", " かつ "};
inline constexpr Phrase disjunction{" or ", " 或 ", " または "};
inline constexpr Phrase negation{"not {0}", "非 {0}", "{0} ではない"};
inline constexpr Phrase contains{"{0} is in {1}", "{0} 在 {1} 中", "{0} が {1} に含まれる"};
inline constexpr Phrase choice{"{1} if {0}, otherwise {2}", "若 {0} 则为 {1}，否则为 {2}",
                               "{0} なら {1}、そうでなければ {2}"};
inline constexpr Phrase always{"always", "总是成立", "常に成立"};
inline constexpr Phrase never{"never", "从不成立", "常に不成立"};

// Values
inline constexpr Phrase yes{"true", "真", "真"};
inline constexpr Phrase no{"false", "假", "偽"};
inline constexpr Phrase null{"null", "空值", "ヌル"};
inline constexpr Phrase comma{", ", "、", "、"};
inline constexpr Phrase modulo{"{0} modulo {1}", "{0} 除以 {1} 的余数", "{0} を {1} で割った余り"};
inline constexpr Phrase of_game{"the game's {0}", "游戏的 {0}", "ゲームの {0}"};
inline constexpr Phrase of_options{"the option {0}", "选项 {0}", "オプション {0}"};
inline constexpr Phrase of_event{"the event's {0}", "事件的 {0}", "イベントの {0}"};
inline constexpr Phrase of_clock{"the clock's {0}", "时钟的 {0}", "時計の {0}"};
inline constexpr Phrase supplied{"supplied by the game", "由游戏提供", "ゲーム側が提供"};
inline constexpr Phrase supplied_as{"{0}, supplied by the game", "{0}（由游戏提供）", "{0}（ゲーム側が提供）"};

// Nodes
inline constexpr Phrase otherwise{"else", "否则", "そうでなければ"};
inline constexpr Phrase nothing{"do nothing", "什么也不做", "何もしない"};
inline constexpr Phrase repeat_for_ever{"repeat until it fails", "重复直到失败", "失敗するまで繰り返す"};
inline constexpr Phrase retry_for_ever{"try until it succeeds", "重试直到成功", "成功するまで試す"};
inline constexpr Phrase all_succeed{"all succeed", "全部成功", "すべて成功する"};
inline constexpr Phrase one_succeeds{"one succeeds", "有一项成功", "いずれかが成功する"};
inline constexpr Phrase some_succeed{"{0} succeed", "有 {0} 项成功", "{0} 個が成功する"};
inline constexpr Phrase reactive{"{0}, from the top on every tick", "{0}，每帧都从头开始", "{0}（毎ティック先頭から）"};
inline constexpr Phrase shuffled{"{0}, in a random order", "{0}，顺序随机", "{0}（順序はランダム）"};
inline constexpr Phrase weighted{"{0} with the weights {1}", "{0}，权重为 {1}", "{0}（重み {1}）"};
inline constexpr Phrase second{"{0} second", "{0} 秒", "{0} 秒"};
inline constexpr Phrase seconds{"{0} seconds", "{0} 秒", "{0} 秒"};
inline constexpr Phrase as_id{"{0} as {1}", "{0}，标识为 {1}", "{0}（識別子 {1}）"};
inline constexpr Phrase lasting{"{0} for {1}", "{0}，持续 {1}", "{0}（{1} のあいだ）"};

inline constexpr Phrase random_between{"a random number from {0} up to {1}", "{0} 到 {1} 之间的随机数",
                                       "{0} 以上 {1} 未満の乱数"};
inline constexpr Phrase by_score{"try these from the highest score down until one succeeds",
                                 "按分数从高到低尝试，直到有一项成功", "スコアの高い順に、成功するまで試す"};
inline constexpr Phrase rescored{"{0}, scoring anew on every tick", "{0}，每帧重新计分", "{0}（毎ティック再計算）"};
inline constexpr Phrase biased{"{0}, with {1} more for the one that is running", "{0}，正在运行的一项加 {1}",
                               "{0}（実行中のものに {1} を加算）"};
inline constexpr Phrase score{"score {0}", "分数 {0}", "スコア {0}"};
inline constexpr Phrase disabled{"switched off", "已禁用", "無効"};
inline constexpr Phrase halt_after{"{0}, halting a later one only once an earlier one takes over",
                                   "{0}，仅当前面的项接手后才中止后面的项",
                                   "{0}（前の項目が引き継いでから後の項目を中止）"};
inline constexpr Phrase tested_once{"{0}, tested only at the start", "{0}（仅在开始时判断）", "{0}（開始時のみ判定）"};
inline constexpr Phrase staggered{"{0}, with the first period cut at random", "{0}，首个周期随机缩短",
                                  "{0}（最初の周期はランダムに短縮）"};
inline constexpr Phrase shared{"{0}, shared as {1}", "{0}，以 {1} 共享", "{0}（{1} として共有）"};
inline constexpr Phrase after_failure{"{0}, which a failure starts", "{0}，失败后开始", "{0}（失敗で開始）"};
inline constexpr Phrase after_end{"{0}, which success or failure starts", "{0}，成功或失败后开始",
                                  "{0}（成功または失敗で開始）"};
inline constexpr Phrase output{"put its {0} in {1}", "将其 {0} 存入 {1}", "その {0} を {1} に入れる"};
inline constexpr Phrase filling{"as its {0}", "作为其 {0}", "その {0} として"};

// Blocks
inline constexpr Phrase definition{"{0}: {1}", "{0}：{1}", "{0}：{1}"};
/// In the order of Table.
inline constexpr std::array<Phrase, 6> headings{{
    {"{0}:", "{0}：", "{0}："},
    {"map {0}:", "映射 {0}：", "マップ {0}："},
    {"function {0}:", "函数 {0}：", "関数 {0}："},
    {"subtree {0}:", "子树 {0}：", "サブツリー {0}："},
    {"behavior {0}:", "行为 {0}：", "ビヘイビア {0}："},
    {"value {0}:", "值 {0}：", "値 {0}："},
}};
/// In the order of Phase.
inline constexpr std::array<Phrase, 4> phases{{
    {"on entering", "进入时", "開始時"},
    {"on every tick", "每一帧", "毎ティック"},
    {"on every fixed tick", "每个固定帧", "毎固定ティック"},
    {"on leaving", "退出时", "終了時"},
}};
inline constexpr Phrase as_above{"the same file as {0}", "与 {0} 是同一文件", "{0} と同じファイル"};
inline constexpr Phrase options{"options, by default", "选项的默认值", "オプションの既定値"};
inline constexpr Phrase defaults{"a new entity starts with", "新实体的初始值", "新しいエンティティの初期値"};
inline constexpr Phrase variables{"variables, at first", "变量的初始值", "変数の初期値"};
inline constexpr Phrase strict{"reading a missing property is an error", "读取不存在的属性即为错误",
                               "存在しないプロパティの読み取りはエラー"};
inline constexpr Phrase history{"go back to the state that this was last in", "回到上次所处的状态", "前回の状態に戻る"};
inline constexpr Phrase clamped_base{"{0}, and its base too", "{0}，基础值同样受限", "{0}（基本値も同様）"};
inline constexpr Phrase attribute{"attribute {0}", "属性 {0}", "属性 {0}"};
inline constexpr Phrase with_base{"{0}, with a base of {1}", "{0}，基础值为 {1}", "{0}、基本値は {1}"};
inline constexpr Phrase derived{"{0}, derived as {1}", "{0}，由 {1} 得出", "{0}、{1} から算出"};
inline constexpr Phrase at_least{"{0}, at least {1}", "{0}，最小为 {1}", "{0}、最小 {1}"};
inline constexpr Phrase at_most{"{0}, at most {1}", "{0}，最大为 {1}", "{0}、最大 {1}"};
inline constexpr Phrase modifier{"meanwhile {0} becomes {1}", "在此期间 {0} 变为 {1}", "その間 {0} は {1} になる"};
inline constexpr Phrase in_order{"{0} (order {1})", "{0}（顺序 {1}）", "{0}（順序 {1}）"};
inline constexpr Phrase use{"use the behavior {0}", "使用行为 {0}", "ビヘイビア {0} を使う"};
inline constexpr Phrase handler{"on the event {0}", "收到事件 {0} 时", "イベント {0} を受けたとき"};
inline constexpr Phrase state{"state {0}", "状态 {0}", "状態 {0}"};
inline constexpr Phrase first_state{"state {0}, which comes first", "状态 {0}（初始）", "状態 {0}（初期）"};
inline constexpr Phrase any_state{"any other state", "任何其他状态", "他のすべての状態"};
inline constexpr Phrase way{"from {0} to {1} {2}", "{2}，从 {0} 转到 {1}", "{2}、{0} から {1} へ"};
inline constexpr Phrase way_when{"when {0}", "当 {0} 时", "{0} のとき"};
inline constexpr Phrase way_after{"after {0}", "{0} 之后", "{0} たったら"};
inline constexpr Phrase way_succeeded{"once its tree has succeeded", "其行为树成功后", "ツリーが成功したら"};
inline constexpr Phrase way_failed{"once its tree has failed", "其行为树失败后", "ツリーが失敗したら"};
inline constexpr Phrase way_ended{"once its tree has ended", "其行为树结束后", "ツリーが終了したら"};
inline constexpr Phrase way_asked{"when asked", "被请求时", "要求されたとき"};
inline constexpr Phrase guarded{"{0}, if {1}", "{0}，条件是 {1}", "{0}（条件：{1}）"};

}  // namespace phrases
}  // namespace sutra::detail
