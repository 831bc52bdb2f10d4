// Forward declarations, for headers that only pass these types around.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <type_traits>

namespace sutra {

class Agent;
class Diagnostics;
class Event;
class EventBuffer;
class EventGroups;
class EventStore;
class JsonText;
class Literal;
class Message;
class NativeCode;
class NodeRef;
class RuleSet;
class Task;
class TickReport;
class Tracer;
class Value;
struct Diagnostic;

/// The game state of rules that have none.
struct NoGame {};
/// The state of a task that needs none.
struct NoState {};
/// The data or the outputs of a task that has no struct for them.
struct NoData {};

/// JSON entities get a JSON game state; structs get none unless one is named.
template <class Entity>
using DefaultGame =
    std::conditional_t<std::is_same_v<std::remove_const_t<Entity>, nlohmann::json>, nlohmann::json, NoGame>;

template <class Entity = nlohmann::json, class Game = DefaultGame<Entity>>
class Sutra;
template <class Entity = nlohmann::json, class Game = DefaultGame<Entity>>
class Program;
template <class Entity = nlohmann::json, class Game = DefaultGame<Entity>>
class Scene;
template <class Entity>
class Columns;

/// Nothing in this namespace is part of the API, nor is a constructor that takes one of its types.
namespace detail {
class Engine;
class Front;
struct BufferState;
struct CompiledProgram;
struct Inside;  // The library's key to the private parts of public classes.
struct Lineage;
struct Promise;
struct Run;
struct EventSite;
struct Source;
struct StreamState;
struct Syntax;
struct TraceState;
struct CompiledNode;
struct TypeInfo;

template <class T>
const TypeInfo* type_of();
}  // namespace detail

}  // namespace sutra
