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
inline constexpr Phrase lacks{"{0} is not in {1}", "{0} 不在 {1} 中", "{0} が {1} に含まれない"};
inline constexpr Phrase absent{"{0} does not exist", "{0} 不存在", "{0} が存在しない"};
inline constexpr Phrase out_of_state{"not in the state {0}", "不处于状态 {0}", "状態が {0} ではない"};
inline constexpr Phrase chance{"a {0}% chance comes up", "{0}% 的概率事件发生", "{0}% の確率に当たる"};
inline constexpr Phrase choice{"{1} when {0}, otherwise {2}", "当 {0} 时为 {1}，否则为 {2}",
                               "{0} なら {1}、そうでなければ {2}"};
inline constexpr Phrase fallback{"{0}, or else {1}", "{0}，没有则为 {1}", "{0}、なければ {1}"};
inline constexpr Phrase always{"always", "总是成立", "常に成立"};
inline constexpr Phrase never{"never", "从不成立", "常に不成立"};

// Values
inline constexpr Phrase yes{"true", "真", "真"};
inline constexpr Phrase no{"false", "假", "偽"};
inline constexpr Phrase null{"null", "空值", "ヌル"};
inline constexpr Phrase comma{", ", "、", "、"};
inline constexpr Phrase modulo{"{0} modulo {1}", "{0} 除以 {1} 的余数", "{0} を {1} で割った余り"};
inline constexpr Phrase lesser{"the lesser of {0} and {1}", "{0} 与 {1} 中的较小者", "{0} と {1} の小さい方"};
inline constexpr Phrase greater{"the greater of {0} and {1}", "{0} 与 {1} 中的较大者", "{0} と {1} の大きい方"};
inline constexpr Phrase of_game{"the game's {0}", "游戏的 {0}", "ゲームの {0}"};
inline constexpr Phrase capped{"{0}, but at most {1}", "{0}，但最多为 {1}", "{0}（ただし最大 {1}）"};
inline constexpr Phrase floored{"{0}, but at least {1}", "{0}，但至少为 {1}", "{0}（ただし最小 {1}）"};
inline constexpr Phrase of_event{"the event's {0}", "事件的 {0}", "イベントの {0}"};
inline constexpr Phrase of_clock{"the clock's {0}", "时钟的 {0}", "時計の {0}"};
inline constexpr Phrase supplied{"supplied by the game", "由游戏提供", "ゲーム側が提供"};
inline constexpr Phrase all_supplied{"supplied by the game: {0}", "由游戏提供：{0}", "ゲーム側が提供: {0}"};
inline constexpr Phrase supplied_as{"{0}, supplied by the game", "{0}（由游戏提供）", "{0}（ゲーム側が提供）"};

// Nodes
inline constexpr Phrase otherwise{"else", "否则", "そうでなければ"};
inline constexpr Phrase otherwise_if{"else {0}", "否则，{0}", "そうでなく、{0}"};
inline constexpr Phrase unless{"unless {0}", "除非 {0}", "「{0}」でなければ"};
inline constexpr Phrase check{"check that {0}", "确认 {0}", "「{0}」を確認する"};
inline constexpr Phrase wait_until{"wait until {0}", "等待，直到 {0}", "「{0}」が成り立つまで待つ"};
inline constexpr Phrase just_succeed{"succeed", "算作成功", "成功とする"};
inline constexpr Phrase just_fail{"fail", "算作失败", "失敗とする"};
inline constexpr Phrase never_run{"never", "从不执行", "実行されない"};
inline constexpr Phrase add{"add {1} to {0}", "将 {0} 增加 {1}", "{0} に {1} を足す"};
inline constexpr Phrase subtract{"subtract {1} from {0}", "将 {0} 减少 {1}", "{0} から {1} を引く"};
inline constexpr Phrase multiply{"multiply {0} by {1}", "将 {0} 乘以 {1}", "{0} を {1} 倍にする"};
inline constexpr Phrase at_once{"all at once, from the values as they were", "根据原有的值同时执行",
                                "元の値をもとに同時に行う"};
inline constexpr Phrase afterwards{"once that has succeeded", "成功之后", "それが成功したら"};
inline constexpr Phrase meanwhile{"meanwhile, {0}", "与此同时，{0}", "同時に、{0}"};
inline constexpr Phrase once{"do this once", "执行一次", "1 回行う"};
inline constexpr Phrase only_once{"only until this has succeeded once", "最多成功一次", "1 回成功するまでに限る"};
inline constexpr Phrase each_second{"second", "1 秒", "1 秒"};
inline constexpr Phrase random_seconds{"{0} to {1} seconds (at random)", "{0} 到 {1} 秒（随机）",
                                       "{0}〜{1} 秒（ランダム）"};
inline constexpr Phrase any_that_works{"try these in a random order until one works",
                                       "以随机顺序尝试以下选项，直到有一项可行",
                                       "成功するまで、次をランダムな順に試す"};
inline constexpr Phrase qualified{"{0} ({1})", "{0}（{1}）", "{0}（{1}）"};
inline constexpr Phrase noted{"{0} — {1}", "{0} —— {1}", "{0} — {1}"};
inline constexpr Phrase note{"note: {0}", "备注：{0}", "メモ：{0}"};
inline constexpr Phrase nothing{"do nothing", "什么也不做", "何もしない"};
inline constexpr Phrase repeat_for_ever{"repeat until it fails", "重复直到失败", "失敗するまで繰り返す"};
inline constexpr Phrase retry_for_ever{"try until it succeeds", "重试直到成功", "成功するまで試す"};
inline constexpr Phrase all_succeed{"all succeed", "全部成功", "すべて成功する"};
inline constexpr Phrase one_succeeds{"one succeeds", "有一项成功", "いずれかが成功する"};
inline constexpr Phrase some_succeed{"{0} succeed", "有 {0} 项成功", "{0} 個が成功する"};
inline constexpr Phrase reactive{"{0}, going back to the first on every tick", "{0}，每帧都从第一项重新检查",
                                 "{0}（毎ティック先頭から確認）"};
inline constexpr Phrase shuffled{"do these steps in a random order", "以随机顺序执行以下步骤",
                                 "次の手順をランダムな順に行う"};
inline constexpr Phrase weighted{"{0}, with the weights {1}", "{0}，权重为 {1}", "{0}（重み {1}）"};
inline constexpr Phrase second{"{0} second", "{0} 秒", "{0} 秒"};
inline constexpr Phrase seconds{"{0} seconds", "{0} 秒", "{0} 秒"};
inline constexpr Phrase named_by{"named by {0}", "（名称取自 {0}）", "（名前は {0}）"};
inline constexpr Phrase as_id{"{0} as {1}", "{0}，标识为 {1}", "{0}（識別子 {1}）"};
inline constexpr Phrase lasting{"{0} for {1}", "{0}，持续 {1}", "{0}（{1}間）"};

inline constexpr Phrase random_between{"a random number from {0} up to {1}", "{0} 到 {1} 之间的随机数",
                                       "{0} 以上 {1} 未満の乱数"};
inline constexpr Phrase by_score{"do the highest-scoring of these that works", "执行以下可行选项中分数最高的一项",
                                 "次のうち、成功するもので最もスコアの高いものを行う"};
inline constexpr Phrase rechosen{"{0}, choosing again on every tick", "{0}，每帧重新选择", "{0}（毎ティック選び直す）"};
inline constexpr Phrase biased{"{0}, with a bonus of {1} for the one under way", "{0}，正在进行的一项加 {1} 分",
                               "{0}（実行中のものに {1} を加点）"};
inline constexpr Phrase score{"score: {0}", "分数：{0}", "スコア：{0}"};
inline constexpr Phrase disabled{"switched off", "已禁用", "無効"};
inline constexpr Phrase halt_after{"{0}, halting a later one only once an earlier one takes over",
                                   "{0}，仅当前面的项接手后才中止后面的项",
                                   "{0}（前の項目が引き継いでから後の項目を中止）"};
inline constexpr Phrase tested_once{"{0}, tested only at the start", "{0}（仅在开始时判断）", "{0}（開始時のみ判定）"};
inline constexpr Phrase staggered{"{0}, out of step with other entities", "{0}，与其他实体错开",
                                  "{0}（他のエンティティとずらす）"};
inline constexpr Phrase shared{"{0}, sharing the cooldown {1}", "{0}，共用冷却 {1}", "{0}（クールダウン {1} を共有）"};
inline constexpr Phrase after_failure{"if this fails, do not try it again for {0}", "若以下内容失败，{0}内不再尝试",
                                      "次が失敗したら、{0}は再び試さない"};
inline constexpr Phrase after_end{"once this ends, do not try it again for {0}", "以下内容结束后，{0}内不再尝试",
                                  "次が終わったら、{0}は再び試さない"};
inline constexpr Phrase output{"set {1} to its output {0}", "将 {1} 设为其输出 {0}", "{1} をその出力 {0} に設定する"};
inline constexpr Phrase resumed{"{0}, going on from where it was if it is interrupted", "{0}，被打断后从原处继续",
                                "{0}（中断されたら続きから再開）"};
inline constexpr Phrase indexed{"{0}, at the position {1}", "{0}，其位置为 {1}", "{0}（位置は {1}）"};
inline constexpr Phrase main{"the main one", "主项", "メイン"};
inline constexpr Phrase until_main{"do these at the same time, and the others over again, until the main one ends",
                                   "同时执行以下各项，其余各项反复执行，直到主项结束",
                                   "メインが終わるまで、次を同時に行い、他は繰り返す"};
inline constexpr Phrase or_default{"{0}, or else this", "{0}，未填入则执行以下内容", "{0}（なければ次を行う）"};
inline constexpr Phrase filling{"with this in its slot {0}", "在其插槽 {0} 中填入", "スロット {0} に次を渡す"};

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
inline constexpr Phrase options{"options, with their defaults", "选项及其默认值", "オプションと既定値"};
inline constexpr Phrase defaults{"a new entity starts with", "新实体的初始值", "新しいエンティティの初期値"};
inline constexpr Phrase variables{"variables, with their first values", "变量及其初始值", "変数と初期値"};
inline constexpr Phrase memory{"memory, which lasts from run to run", "在多次运行之间保留的记忆",
                               "実行をまたいで残る記憶"};
inline constexpr Phrase extends{"based on {0}", "基于 {0}", "{0} を継承"};
inline constexpr Phrase deep_history{"come back as this was left, at every level",
                                     "回到离开时的样子（包括各层内部状态）", "すべての階層で、離れたときの様子に戻る"};
inline constexpr Phrase on_the_way{"on the way from {0} to {1}", "从 {0} 转到 {1} 的途中", "{0} から {1} へ移る途中"};
inline constexpr Phrase strict{"reading a missing property is an error", "读取不存在的属性即为错误",
                               "存在しないプロパティの読み取りはエラー"};
inline constexpr Phrase history{"go back to the state that this was last in", "回到上次所处的状态", "前回の状態に戻る"};
inline constexpr Phrase unclamped_base{"{0}, though its base may pass those limits", "{0}，但基础值可超出此范围",
                                       "{0}（基本値はこの範囲を超えてもよい）"};
inline constexpr Phrase attribute{"attribute {0}", "属性 {0}", "属性 {0}"};
inline constexpr Phrase with_base{"{0}, with a base of {1}", "{0}，基础值为 {1}", "{0}、基本値は {1}"};
inline constexpr Phrase derived{"{0}, derived as {1}", "{0}，由 {1} 得出", "{0}、{1} から算出"};
inline constexpr Phrase at_least{"{0}, at least {1}", "{0}，最小为 {1}", "{0}、最小 {1}"};
inline constexpr Phrase at_most{"{0}, at most {1}", "{0}，最大为 {1}", "{0}、最大 {1}"};
inline constexpr Phrase modifier{"while this lasts, {0}", "在此期间，{0}", "その間、{0}"};
inline constexpr Phrase in_order{"{0} (order {1})", "{0}（顺序 {1}）", "{0}（順序 {1}）"};
inline constexpr Phrase use{"use the behavior {0}", "使用行为 {0}", "ビヘイビア {0} を使う"};
inline constexpr Phrase handler{"on the event {0}", "收到事件 {0} 时", "イベント {0} を受けたとき"};
inline constexpr Phrase state{"state {0}", "状态 {0}", "状態 {0}"};
inline constexpr Phrase first_state{"state {0}, which comes first", "状态 {0}（初始）", "状態 {0}（初期）"};
inline constexpr Phrase any_state{"any other state", "任何其他状态", "他のすべての状態"};
inline constexpr Phrase way{"from {0} to {1} {2}", "{2}，从 {0} 转到 {1}", "{2}、{0} から {1} へ"};
inline constexpr Phrase way_when{"when {0}", "当 {0} 时", "「{0}」のとき"};
inline constexpr Phrase way_after{"after {0}", "{0}之后", "{0}たったら"};
inline constexpr Phrase way_succeeded{"once its tree has succeeded", "其行为树成功后", "ツリーが成功したら"};
inline constexpr Phrase way_failed{"once its tree has failed", "其行为树失败后", "ツリーが失敗したら"};
inline constexpr Phrase way_ended{"once its tree has ended", "其行为树结束后", "ツリーが終了したら"};
inline constexpr Phrase way_asked{"when asked", "被请求时", "要求されたとき"};
inline constexpr Phrase guarded{"{0}, if {1}", "{0}，条件是 {1}", "{0}（条件：{1}）"};

}  // namespace phrases
}  // namespace sutra::detail
