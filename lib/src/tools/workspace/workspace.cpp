#include "tools/workspace/workspace.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/read/reader.hpp"
#include "syntax/encoding.hpp"

namespace sutra::detail {
namespace {

std::vector<Link> links_in(const Source& source) {
  std::vector<Link> links;
  const Piece root = root_piece(source);
  each_piece(root, [&](Piece piece) {
    if (!names_file(piece.is) || !piece->is(Tag::string))
      return piece.is != Construct::note && !is_value(piece.is) &&
             (piece.is != Construct::node || piece.syntax == root.syntax);
    Link::Kind kind = piece.is == Construct::file ? Link::Kind::part : Link::Kind::include;
    if (piece.is == Construct::base_file) kind = Link::Kind::base;
    if (root.is == Construct::scenario) kind = Link::Kind::scenario;
    if (piece.is == Construct::vocabulary_file) kind = Link::Kind::vocabulary;
    links.push_back({kind, relative_to(source.name, piece->text())});
    return false;
  });
  return links;
}

/// A game's folder holds much other JSON, which this spares parsing.
bool may_have_links(std::string_view text) {
  const std::string lower = lowered(text);
  const auto has = [&lower](std::string_view key) { return lower.find(key) != std::string::npos; };
  return has("include") || has("extends") || has("subtrees") || has("behaviors") || has("rules") || has("$vocabulary");
}

bool has_nodes(const File& file) {
  const Piece root = file.root();
  const auto items = root->items();
  return root.is == Construct::node || std::any_of(items.begin(), items.end(), [root](const Syntax& member) {
           const Construct is = root.expects(member.key);
           return is == Construct::node || is == Construct::handlers || is == Construct::states ||
                  is == Construct::use || is == Construct::base_file;
         });
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// Adds what `next(path)` gives for each path in turn, those that are added too, and none twice.
template <class F>
Paths closure(const std::string& first, F next) {
  Paths all{first};
  std::set<std::string> seen{first};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::string& path : next(std::string(all[i]))) {
      if (seen.insert(path).second) all.push_back(std::move(path));
    }
  }
  return all;
}

}  // namespace

void Workspace::open(const std::string& path, std::string text) {
  const FilePointer& opened = open_[path] = std::make_shared<File>(File{recover_json(std::move(text), path)});
  read_.erase(path);
  set_links(path, {0, links_in(opened->source())});
}

void Workspace::close(const std::string& path) {
  open_.erase(path);
  set_links(path, {});
  notice(path);
}

FilePointer Workspace::file(const std::string& path) {
  if (const auto opened = open_.find(path); opened != open_.end()) return opened->second;
  const std::uint64_t stamp = disk_.stamp(path);
  FilePointer& known = read_[path];
  if (known && known->stamp == stamp) return known;
  Result<std::string> bytes = disk_.read(path);
  const auto read = std::make_shared<File>();
  read->stamp = stamp;
  if (bytes)
    read->json = recover_json(Decoder::decode_file(std::move(*bytes)), path);
  else
    read->json.errors = bytes.diagnostics();
  return known = read;
}

void Workspace::set_links(const std::string& path, Links links) {
  for (const Link& link : links_[path].all) {
    const auto namers = namers_.find(link.path);
    if (namers != namers_.end()) namers->second.erase({link.kind, path});
    if (namers != namers_.end() && namers->second.empty()) namers_.erase(namers);
  }
  for (const Link& link : links.all) namers_[link.path].emplace(link.kind, path);
  links_[path] = std::move(links);
}

void Workspace::notice(const std::string& path) {
  if (open_.contains(path)) return;
  const std::uint64_t stamp = disk_.stamp(path);
  if (links_[path].stamp == stamp) return;
  std::string text = Decoder::decode_file(*disk_.read(path));
  if (!may_have_links(text)) return set_links(path, {stamp});
  set_links(path, {stamp, links_in(*recover_json(std::move(text), path).root.source)});
}

void Workspace::scan() {
  std::set<std::string> paths;
  for (const auto& [path, links] : links_) paths.insert(path);
  const auto add = [&](const std::string& folder, bool deep) {
    for (std::string& path : disk_.list(folder, deep)) paths.insert(std::move(path));
  };
  for (const std::string& folder : folders) add(folder, true);
  // A file may be opened from anywhere, such as a home folder, which is no place to search.
  for (const auto& [path, opened] : open_) add(folder_of(path), false);
  for (const std::string& path : paths) notice(path);
}

Paths Workspace::namers_of(const std::string& path, Link::Kind kind) const {
  Paths found;
  if (const auto namers = namers_.find(path); namers != namers_.end()) {
    for (const auto& [how, namer] : namers->second) {
      if (how == kind) found.push_back(namer);
    }
  }
  return found;
}

Paths Workspace::with_users(const std::string& path) const {
  return closure(path, [this](const std::string& used) {
    Paths users = namers_of(used, Link::Kind::part);
    for (const Link::Kind kind : {Link::Kind::include, Link::Kind::base}) {
      for (std::string& user : namers_of(used, kind)) users.push_back(std::move(user));
    }
    return users;
  });
}

Paths Workspace::roots_of(const std::string& path) {
  Paths roots = with_users(path);
  std::erase_if(roots, [this](const std::string& each) {
    // The base of a subtree is no more whole than that subtree is.
    const Paths heirs = closure(each, [this](const std::string& base) { return namers_of(base, Link::Kind::base); });
    const auto is_part = [this](const std::string& one) { return !namers_of(one, Link::Kind::part).empty(); };
    if (is_part(each) || (heirs.size() > 1 && std::all_of(heirs.begin() + 1, heirs.end(), is_part))) return true;
    const FilePointer found = file(each);
    return !found->exists() || (!namers_of(each, Link::Kind::include).empty() && !has_nodes(*found));
  });
  // Files that name each other have no root, and the cycle is reported from any of them.
  return roots.empty() ? Paths{path} : roots;
}

Paths Workspace::scenarios_of(const std::string& path) {
  if (const FilePointer own = file(path); own->exists() && own->root().is == Construct::scenario) return {path};
  std::set<std::string> found;
  for (const std::string& user : with_users(path)) {
    for (std::string& scenario : namers_of(user, Link::Kind::scenario)) found.insert(std::move(scenario));
  }
  return {found.begin(), found.end()};
}

Paths Workspace::namers_of(const std::string& path) const {
  Paths found;
  if (const auto namers = namers_.find(path); namers != namers_.end()) {
    for (const auto& [kind, namer] : namers->second) found.push_back(namer);
  }
  return found;
}

Paths Workspace::readers_of(const std::string& path) {
  Paths all = closure(path, [this](const std::string& member) { return namers_of(member); });
  std::erase_if(all, [this](const std::string& each) { return roots_of(each).front() != each; });
  return all;
}

Paths Workspace::named_by(const std::string& path) {
  return closure(path, [this](const std::string& member) {
    notice(member);
    Paths near;
    for (const Link& link : links_[member].all) near.push_back(link.path);
    return near;
  });
}

Paths Workspace::files_near(const std::string& path) const { return disk_.list(folder_of(path), false); }

std::string Workspace::alias_of(const std::set<std::string>& paths) const {
  std::set<std::string> real;
  for (const std::string& path : paths) real.insert(disk_.real_path(path));
  for (const auto& [named, namers] : namers_) {
    if (!paths.contains(named) && real.contains(disk_.real_path(named))) return named;
  }
  return {};
}

bool is_ours(const File& file) {
  const Piece root = file.root();
  const Piece first = root->is(Tag::list) && !root->items().empty() ? root.child(root->items().front()) : root;
  if (first.text("$schema").ends_with("rules.schema.json") || first.text("$schema").ends_with("scenario.schema.json") ||
      first.member("$vocabulary") != nullptr)
    return true;
  if (root.is == Construct::scenario)
    return first.member("rules") != nullptr && (first.member("entities") != nullptr || has_shared_set_up(*root.syntax));
  // Other formats share a word or two with ours. So it must have a node, or a machine, and no key that is not ours.
  // An archetype may only change numbers.
  const bool is_archetype =
      first.member("extends") != nullptr && (first.member("variables") != nullptr || first.member("values") != nullptr);
  std::size_t telling = is_archetype ? 1 : 0;
  bool foreign = false;
  each_piece(root, [&](Piece piece) {
    if (has_fixed_keys(piece.is) && piece.is != Construct::computed && piece->is(Tag::object)) {
      for (const Syntax& member : piece->items())
        foreign =
            foreign || (!is_note(member.key) && piece.row(member.key) == nullptr && !is_export_litter(member.key));
      const bool is_plain =
          piece.syntax == first.syntax || (root.is == Construct::node && piece.member("if") == nullptr);
      telling += piece.is != Construct::block && (!is_plain || piece.member("if") != nullptr) ? 1U : 0U;
    }
    telling += piece.is == Construct::node && piece.syntax != root.syntax && piece->is(Tag::list) ? 1U : 0U;
    return !foreign;
  });
  return telling > 0 && !foreign;
}

}  // namespace sutra::detail
