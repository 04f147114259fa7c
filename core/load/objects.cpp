#include "core/load/objects.h"

#include <cmath>

#include "core/base/text.h"
#include "core/load/id_colors.h"
#include "kernels/color/color.h"
#include "system/wildcard.h"

namespace limn {

std::vector<Cryptomatte*> Objects::cryptomattes(const std::string& type) {
  const std::optional<Source>& source = files_.options().id;
  PassFile& file = source ? files_.file_of(*source) : files_.input();
  if (!cryptomattes_) cryptomattes_ = Cryptomatte::find_all(file);
  const auto called = [&](const std::string& wanted, bool any_part) {
    std::vector<Cryptomatte*> found;
    for (Cryptomatte& candidate : *cryptomattes_) {
      for (const std::string& name : {candidate.name(), candidate.name() + "00"}) {
        const std::string dotted = "." + lower_case(name);
        if (any_part ? dotted.find(lower_case(wanted)) == std::string::npos
                     : !dotted.ends_with("." + lower_case(wanted)))
          continue;
        found.push_back(&candidate);
        break;
      }
    }
    return found;
  };
  if (type.empty()) return source && !source->layer.empty() ? called(source->layer, false) : called("", true);
  std::vector<Cryptomatte*> found = called(type, false);
  if (found.empty()) found = called(type, true);
  if (!found.empty()) return found;
  std::vector<std::string> names;
  for (const Cryptomatte& known : *cryptomattes_) names.push_back(known.name());
  throw file_error("{}: --cryptomatte '{}' is not in it; it has {}", file.name, type,
                   names.empty() ? "no Cryptomatte" : list_some(names));
}

const IndexPass* Objects::want_index() {
  if (index_) return index_.get();
  std::optional<Source> source = files_.options().id;
  // --id that names a Cryptomatte leaves indices to the input.
  if (source && !cryptomattes("").empty() &&
      (!source->layer.empty() || !files_.file_of(*source).catalog.find(PassKind::id)))
    source.reset();
  if (const std::optional<Located> pass = files_.find(PassKind::id, source))
    index_ = std::make_unique<IndexPass>(files_, *pass);
  return index_.get();
}

bool Objects::want_best(const std::string& type) {
  const std::vector<Cryptomatte*> types = cryptomattes(type);
  if (types.empty()) return want_index() != nullptr;
  if (!types.front()->damage()) {
    types.front()->want_if_usable(files_);
    return true;
  }
  if (!type.empty()) types.front()->want(files_);  // Refuses.
  files_.warnings().warn(*types.front()->damage() + "; going on without it");
  return want_index() != nullptr;
}

std::shared_ptr<const IdPass> Objects::best(const std::string& type) {
  const std::vector<Cryptomatte*> types = cryptomattes(type);
  if (!types.empty() && types.front()->pass()) return types.front()->pass();
  return index_ ? index_->objects() : nullptr;
}

bool Objects::best_is_filtered(const std::string& type) {
  return index_ && index_->is_filtered() && best(type) == index_->objects();
}

const Located& Objects::located(const IdPass& pass) const {
  for (const IndexPass* index : {index_.get(), material_index_.get()}) {
    if (index != nullptr && (index->indices().get() == &pass || index->colors().get() == &pass))
      return index->located();
  }
  const auto holds_it = [&](const Cryptomatte& cryptomatte) { return cryptomatte.pass().get() == &pass; };
  return std::ranges::find_if(cryptomattes_.value(), holds_it)->layers().front();
}

std::map<Id, std::string> Objects::names(const std::string& type) {
  const std::vector<Cryptomatte*> types = cryptomattes(type);
  std::map<Id, std::string> found;
  if (types.empty() || !types.front()->pass()) return found;
  for (const auto& [name, id] : types.front()->manifest(files_.warnings())) {
    if (types.front()->pass()->objects().contains(id)) found.emplace(id, name);
  }
  return found;
}

Cryptomatte* Objects::material_cryptomatte() {
  cryptomattes("");
  for (Cryptomatte& candidate : *cryptomattes_) {
    if (candidate.holds_materials() && !candidate.damage()) return &candidate;
  }
  return nullptr;
}

bool Objects::want_materials() {
  if (Cryptomatte* cryptomatte = material_cryptomatte()) {
    cryptomatte->want_if_usable(files_);
    return true;
  }
  if (material_index_) return true;
  const std::optional<Located> pass = files_.find(PassKind::material, std::nullopt);
  if (pass) material_index_ = std::make_unique<IndexPass>(files_, *pass);
  return pass.has_value();
}

std::shared_ptr<const IdPass> Objects::materials() {
  if (const Cryptomatte* cryptomatte = material_cryptomatte()) return cryptomatte->pass();
  return material_index_ ? material_index_->objects() : nullptr;
}

const Objects::Listed& Objects::look_up(const std::string& name, const std::string& type) {
  if (const auto known = looked_up_.find({name, type}); known != looked_up_.end()) return known->second;
  const auto search = [&](const std::string& wanted, const std::vector<Cryptomatte*>& among) -> Listed {
    for (Cryptomatte* cryptomatte : among) {
      const Cryptomatte::Manifest& manifest = cryptomatte->manifest(files_.warnings());
      if (const auto known = manifest.find(wanted); known != manifest.end())
        return {cryptomatte, {known->second}, true};
    }
    for (Cryptomatte* cryptomatte : among) {
      std::set<Id> ids;
      for (const auto& [known, id] : cryptomatte->manifest(files_.warnings())) {
        if (system::matches_wildcard(wanted, known)) ids.insert(id);
      }
      if (!ids.empty()) return {cryptomatte, ids, false};
    }
    return {};
  };
  Listed listed = search(name, cryptomattes(type));
  // Only a name that nothing has is read as KIND:NAME, so Maya's namespaces come first.
  if (const std::size_t colon = name.find(':'); listed.cryptomatte == nullptr && colon != std::string::npos) {
    const std::string kind = name.substr(0, colon);
    const bool is_word = kind == "object" || kind == "material" || kind == "asset";
    std::vector<Cryptomatte*> of_kind = cryptomattes("");
    std::erase_if(of_kind, [&](const Cryptomatte* one) {
      return is_word ? lower_case(one->name()).find(kind) == std::string::npos : one->name() != kind;
    });
    listed = search(name.substr(colon + 1), of_kind);
    listed.literal = false;
  }
  return looked_up_[{name, type}] = listed;
}

bool Objects::in_manifest(const std::string& name, const std::string& type) {
  return look_up(name, type).cryptomatte != nullptr;
}

std::vector<Cryptomatte*> Objects::hash_candidates(const std::string& name, const std::string& type) {
  const Listed& listed = look_up(name, type);
  std::vector<Cryptomatte*> candidates;
  for (Cryptomatte* cryptomatte : cryptomattes(type)) {
    if (listed.literal && cryptomatte == listed.cryptomatte) break;
    if (listed.cryptomatte == nullptr || (cryptomatte->manifest(files_.warnings()).empty() && !cryptomatte->damage()))
      candidates.push_back(cryptomatte);
  }
  return candidates;
}

/// A lone star needs no manifest, nor even a Cryptomatte.
bool Objects::is_everything(const Selector& selector, const std::string& type) {
  return selector.kind == Selector::Kind::name && selector.name == "*" && !look_up("*", type).literal;
}

void Objects::want(const Selector& selector, const std::string& type) {
  const std::string& file = files_.input().name;
  if (is_everything(selector, type)) {
    const std::vector<Cryptomatte*> types = cryptomattes(type);
    if (!types.empty() && types.front()->damage() && want_index() == nullptr) types.front()->want(files_);  // Refuses.
    if (want_best(type)) return;
  }
  if (selector.kind != Selector::Kind::name) {
    if (want_index() != nullptr) return;
    throw file_error(
        "{}: selecting '{}' needs an index or colour-ID pass, and there is none; name one with --id{}", file,
        selector.text,
        cryptomattes("").empty() ? "" : ", or select by Cryptomatte name (name:" + selector.text + " if that is one)");
  }
  if (const std::optional<Source>& source = files_.options().id; source && cryptomattes(type).empty()) {
    throw file_error("{}: selecting '{}' by name needs a Cryptomatte, and --id names '{}', which is not one",
                     files_.file_of(*source).name, selector.name, files_.locate(*source, std::nullopt).label);
  }
  if (cryptomattes(type).empty()) {
    throw file_error(
        "{}: selecting '{}' by name needs a Cryptomatte, and there is none; name one with --id, or select an index, or "
        "use --mask",
        file, selector.name);
  }
  if (Cryptomatte* listing = look_up(selector.name, type).cryptomatte) listing->want(files_);
  for (Cryptomatte* candidate : hash_candidates(selector.name, type)) candidate->want(files_);
}

Members Objects::pick_name(const std::string& name, const std::string& type) {
  const Id hash = cryptomatte_id(name);
  for (const Cryptomatte* candidate : hash_candidates(name, type)) {
    if (candidate->pass()->objects().contains(hash)) return {candidate->pass(), {hash}};
  }
  const Listed& listed = look_up(name, type);
  return {(listed.cryptomatte != nullptr ? listed.cryptomatte : cryptomattes(type).front())->pass(), listed.ids};
}

std::set<Id> Objects::colors_near(Id color) const {
  std::set<Id> found;
  for (const auto& [id, object] : index_->colors()->objects()) {
    if (levels_apart(id, color) <= files_.options().id_tolerance) found.insert(id);
  }
  return found;
}

/// As stored or else, in a float pass, as the renderer would have linearised it.
std::set<Id> Objects::pick_color(Id color) const {
  std::set<Id> found = colors_near(color);
  if (!found.empty() || is_integer(index_->located().type())) return found;
  std::array<float, 3> rgb{};
  for (int c = 0; c < 3; ++c) rgb[c] = static_cast<float>(levels_of(color)[c]) / 255;
  kernels::decode_srgb(rgb.data(), 3);
  return colors_near(
      static_cast<Id>(std::lround(rgb[0] * 255) << 16 | std::lround(rgb[1] * 255) << 8 | std::lround(rgb[2] * 255)));
}

Members Objects::pick(const Selector& selector, const std::string& type) {
  std::set<Id> ids;
  if (is_everything(selector, type)) {
    const std::vector<Cryptomatte*> types = cryptomattes(type);
    const Id background = !types.empty() && types.front()->pass() ? types.front()->background() : 0;
    for (const auto& [id, object] : best(type)->objects()) {
      if (id != 0 && id != background) ids.insert(id);
    }
    return {best(type), ids};
  }
  if (selector.kind == Selector::Kind::name) return pick_name(selector.name, type);
  const bool by_color = selector.kind == Selector::Kind::color;
  const auto warn_absent = [&](const std::string& what) {
    files_.warnings().warn("absent " + what, fmt::format("{}: no pixel has the {}; limn inspect lists the objects",
                                                         files_.input().name, what));
  };
  if (by_color) ids = pick_color(selector.color);
  if (by_color && ids.empty()) warn_absent("ID colour " + selector.text);
  const auto& present = index_->indices()->objects();
  for (const auto& [first, last] : selector.ranges) {
    auto object = present.lower_bound(first);
    if (object == present.upper_bound(last))
      warn_absent(first == last ? fmt::format("index {}", first) : fmt::format("indices {}-{}", first, last));
    for (; object != present.upper_bound(last); ++object) ids.insert(object->first);
  }
  return {by_color ? index_->colors() : index_->indices(), ids};
}

}  // namespace limn
