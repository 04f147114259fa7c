#include "core/load/catalog.h"

#include <algorithm>
#include <tuple>

#include "core/base/text.h"

namespace limn {
namespace {

constexpr PassKind real_kinds[] = {PassKind::beauty, PassKind::depth,  PassKind::normal,
                                   PassKind::id,     PassKind::albedo, PassKind::position};
/// Blender's compositor writes a view layer that holds colour alone.
constexpr std::string_view composite = "Composite";

/// If `name` is `word`, alone or after a view layer, that view layer.
std::optional<std::string> view_layer_before(const std::string& name, std::string_view word) {
  const std::string plain = plain_name(name);
  if (word.starts_with('*') ? plain.find(word.substr(1, word.size() - 2)) == std::string::npos : plain != word)
    return std::nullopt;
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : name.substr(0, dot);
}

/// Whether a channel's or an attribute's name starts with one of `starts`, which has commas between.
bool mentions(const io::Header& header, std::string_view starts) {
  for (const std::string_view start : split(starts, ',')) {
    const auto starts_so = [&](const auto& item) { return item.name.starts_with(start); };
    for (const io::Part& part : header.parts) {
      if (std::any_of(part.channels.begin(), part.channels.end(), starts_so) ||
          std::any_of(part.attributes.begin(), part.attributes.end(), starts_so))
        return true;
    }
  }
  return false;
}

/// The channels that the layer would supply as that kind of pass; none if it has the wrong shape.
std::vector<int> channels_as(const FileLayer& layer, PassKind kind) {
  std::vector<int> channels = layer.in_order();
  switch (kind) {
    case PassKind::beauty:
      return !layer.pick("rgb").empty() || (!layer.pick("y").empty() && channels.size() < 3) ? channels
                                                                                             : std::vector<int>();
    case PassKind::depth: return layer.pick("z").empty() ? std::vector{channels.front()} : layer.pick("z");
    case PassKind::material:
    case PassKind::id: channels.resize(channels.size() < 3 ? 1 : 3); return channels;
    case PassKind::motion:
      for (const std::string_view letters : {"xyzw", "rgba", "xy", "uv", "rg"}) {
        if (!layer.pick(letters).empty()) return layer.pick(letters);
      }
      return {};
    case PassKind::decoy: return channels;
    default: channels.resize(channels.size() < 3 ? 0 : 3); return channels;
  }
}

Found whole(const FileLayer& layer) { return {layer.part, layer.in_order(), layer.label()}; }

bool same_name(std::string_view a, std::string_view b) { return lower_case(a) == lower_case(b); }

}  // namespace

Catalog::Catalog(const io::Header& header)
    : header_(header), layers_(find_layers(header)), views_(find_views(layers_, header)) {
  for (const PassKind kind : {PassKind::beauty, PassKind::depth, PassKind::normal, PassKind::id}) {
    if (!view_layers_.empty()) break;
    for (const FileLayer& layer : layers_) {
      const std::optional<Match> found = match(layer, kind);
      if (!found || found->view_layer.empty()) continue;
      if (std::count(view_layers_.begin(), view_layers_.end(), found->view_layer) == 0)
        view_layers_.push_back(found->view_layer);
    }
  }
  if (!views_.empty()) view_ = views_.front();
  if (!view_layers_.empty()) view_layer_ = view_layers_.front();
  prefers_plain_ = std::any_of(layers_.begin(), layers_.end(), [&](const FileLayer& layer) {
    const std::optional<Match> beauty = candidate(layer, PassKind::beauty);
    return beauty && beauty->view_layer.empty();
  });
}

bool Catalog::choose(std::string_view name) {
  for (const bool exactly : {true, false}) {
    for (auto [names, chosen] : {std::pair{&view_layers_, &view_layer_}, {&views_, &view_}}) {
      for (const std::string& known : *names) {
        if (exactly ? known != name : !same_name(known, name)) continue;
        *chosen = known;
        if (chosen == &view_layer_) prefers_plain_ = false;
        return true;
      }
    }
  }
  return false;
}

const FileLayer& Catalog::layer_of(const Found& pass) const {
  return *std::find_if(layers_.begin(), layers_.end(), [&](const FileLayer& layer) {
    return layer.part == pass.part &&
           std::count(layer.channels.begin(), layer.channels.end(), pass.channels.front()) > 0;
  });
}

void Catalog::follow(const Found& pass) {
  const FileLayer& layer = layer_of(pass);
  if (!layer.view.empty()) view_ = layer.view;
  if (!owner(layer).empty()) choose(owner(layer));
}

std::string Catalog::owner(const FileLayer& layer) const {
  std::string longest;
  for (const std::string& name : view_layers_) {
    if (name.size() > longest.size() && (layer.name.starts_with(name + ".") || layer.part_name.starts_with(name + ".")))
      longest = name;
  }
  return longest;
}

bool Catalog::in_scope(const FileLayer& layer) const {
  const std::string holder = owner(layer);
  const auto rendered =
      std::find_if(view_layers_.begin(), view_layers_.end(), [](const std::string& name) { return name != composite; });
  const bool lends_passes = view_layer_ == composite && rendered != view_layers_.end() && holder == *rendered;
  return in_view(layer) && (holder.empty() || holder == view_layer_ || lends_passes);
}

std::optional<Catalog::Match> Catalog::match(const FileLayer& layer, PassKind kind) const {
  if (channels_as(layer, kind).empty()) return std::nullopt;
  int rank = 0;
  for (const PassNames& row : pass_names()) {
    if (row.kind != kind) continue;
    for (const std::string_view word : split(row.names, ',')) {
      ++rank;
      for (const std::string* name : {&layer.name, &layer.part_name}) {
        const std::optional<std::string> view_layer = view_layer_before(*name, word);
        if (view_layer && mentions(header_, row.only_with)) return Match{&layer, &row, rank, *view_layer};
      }
    }
  }
  return std::nullopt;
}

std::optional<Catalog::Match> Catalog::candidate(const FileLayer& layer, PassKind kind) const {
  if (kind != PassKind::beauty || !layer.is_bare()) return match(layer, kind);
  return channels_as(layer, kind).empty() ? std::nullopt : std::optional(Match{&layer, nullptr, 0, ""});
}

bool Catalog::is_decoy(const FileLayer& layer) const {
  const auto has_layer = [&](const std::string& label) {
    return std::any_of(layers_.begin(), layers_.end(), [&](const FileLayer& other) { return other.label() == label; });
  };
  // Unreal stores a Cryptomatte's first layer as bare RGBA when it is alone in the file.
  const auto lacks_first_layer = [&](const FileLayer& other) {
    const std::string label = other.label();
    return is_cryptomatte_name(label) && label.ends_with("01") && !has_layer(label.substr(0, label.size() - 1) + "0");
  };
  if (layer.is_bare()) return std::any_of(layers_.begin(), layers_.end(), lacks_first_layer);
  return is_cryptomatte_name(layer.label()) || match(layer, PassKind::decoy);
}

bool Catalog::is_known(const FileLayer& layer) const {
  return is_decoy(layer) || std::any_of(std::begin(real_kinds), std::end(real_kinds),
                                        [&](PassKind kind) { return match(layer, kind).has_value(); });
}

Found Catalog::read_as(Found pass, PassKind kind) const {
  const FileLayer& layer = layer_of(pass);
  if (const std::optional<Match> found = match(layer, kind)) pass.convention = found->row->convention;
  if (kind == PassKind::depth && !layer.pick("t").empty()) pass.convention = Convention::ray_depth;  // Mitsuba's.
  if (pass.channels != layer.in_order() || channels_as(layer, kind).empty()) return pass;
  pass.channels = channels_as(layer, kind);
  for (const FileLayer& other : layers_) {  // RenderMan's alpha stands apart from its colour.
    const bool is_lone_alpha = other.name.empty() && other.components == std::vector<std::string>{"a"};
    if (kind == PassKind::beauty && pass.channels.size() == 3 && is_lone_alpha && other.part == layer.part &&
        other.view == layer.view)
      pass.channels.push_back(other.channels.front());
  }
  return pass;
}

std::optional<Found> Catalog::best_of(const std::vector<Match>& matches, PassKind kind) const {
  const auto order = [&](const Match& m) {
    return std::tuple(header_.parts[m.layer->part].deep, m.view_layer != (prefers_plain_ ? "" : view_layer_), m.rank);
  };
  const auto best = std::min_element(matches.begin(), matches.end(),
                                     [&](const Match& a, const Match& b) { return order(a) < order(b); });
  if (best == matches.end() || (kind != PassKind::beauty && header_.parts[best->layer->part].deep)) return std::nullopt;
  Found found = read_as(whole(*best->layer), kind);
  for (const Match& other : matches) {
    if (&other != &*best && order(other) == order(*best)) found.rivals.push_back(other.layer->label());
  }
  return found;
}

std::optional<Found> Catalog::find(PassKind kind) const {
  std::vector<Match> matches;
  for (const FileLayer& layer : layers_) {
    const std::optional<Match> found = in_scope(layer) ? candidate(layer, kind) : std::nullopt;
    if (!found || (kind != PassKind::motion && is_decoy(layer))) continue;
    if (kind == PassKind::depth && layer.loose) {
      // A loose Z is the depth of the colour in its part, which may be some other picture than the beauty.
      const auto is_its_color = [&](const FileLayer& other) { return other.part == layer.part && other.name.empty(); };
      const std::optional<Found> beauty = find(PassKind::beauty);
      if (beauty && beauty->part != layer.part && std::any_of(layers_.begin(), layers_.end(), is_its_color)) continue;
    }
    matches.push_back(*found);
  }
  return matches.empty() ? guess(kind) : best_of(matches, kind);
}

std::optional<Found> Catalog::guess(PassKind kind) const {
  std::vector<Match> matches;
  for (const FileLayer& layer : layers_) {
    const std::string only = layer.components.size() == 1 && !layer.loose ? layer.components.front() : "";
    const bool has_the_shape = kind == PassKind::beauty  ? !channels_as(layer, kind).empty()
                               : kind == PassKind::depth ? only == "z" || only == "t"
                                                         : kind == PassKind::id && only == "i";
    // A Cryptomatte may have any name. Its layers are numbered, and its preview is not.
    const auto numbers_it = [&](const FileLayer& other) {
      const std::string name = other.label();
      return name.ends_with("00") && other.channels.size() == 4 &&
             layer.label().starts_with(name.substr(0, name.size() - 2));
    };
    if (!has_the_shape || !in_scope(layer) || is_known(layer) ||
        std::any_of(layers_.begin(), layers_.end(), numbers_it))
      continue;
    matches.push_back({&layer, nullptr, layer.name.empty() ? 0 : 1, ""});  // Bare channels in a part of any name first.
  }
  std::optional<Found> found = best_of(matches, kind);
  if (found) found->guessed = layers_.size() > 1;
  return found;
}

std::optional<Found> Catalog::named(std::string_view name) const {
  const auto search = [&](auto is_name, bool scoped) -> std::optional<Found> {
    for (const FileLayer& layer : layers_) {
      if (scoped && !in_scope(layer)) continue;
      const std::string holder = owner(layer) + ".";
      const auto either = [&](const std::string& known) {
        return is_name(known) || (scoped && known.starts_with(holder) && is_name(known.substr(holder.size())));
      };
      const io::Part& part = header_.parts[layer.part];
      if (either(layer.name) || either(layer.part_name) || is_name(layer.view + "." + layer.name) ||
          (!layer.part_name.empty() && is_name(part.name)) || (layer.is_bare() && is_name(layer.label()))) {
        return whole(layer);
      }
      for (std::size_t c = 0; c < layer.channels.size(); ++c) {
        const std::string& full = part.channels[layer.channels[c]].name;
        const std::string in_any_view = (layer.name.empty() ? "" : layer.name + ".") + layer.suffixes[c];
        if (either(full) || either(in_any_view) || is_name(part.name + "." + full))
          return Found{layer.part, {layer.channels[c]}, full};
      }
    }
    return std::nullopt;
  };
  const std::optional<Found> beauty = find(PassKind::beauty);
  const std::string letters = beauty && beauty->channels.size() < 3 ? "ya" : "rgba";
  const std::size_t component = name.size() == 1 ? letters.find(lower_case(name)) : std::string::npos;
  if (beauty && component < beauty->channels.size())
    return Found{beauty->part, {beauty->channels[component]}, std::string(name)};
  for (const bool scoped : {true, false}) {
    if (auto found = search([&](std::string_view known) { return known == name; }, scoped)) return found;
    if (auto found = search([&](std::string_view known) { return same_name(known, name); }, scoped)) return found;
  }
  for (const FileLayer& layer : layers_) {
    if (same_name(header_.parts[layer.part].name, name)) return whole(layer);
  }
  return same_name(name, "rgba") || same_name(name, "rgb") ? beauty : std::nullopt;
}

std::optional<Found> Catalog::main_layer() const {
  std::vector<const FileLayer*> scoped;
  for (const FileLayer& layer : layers_) {
    if (in_scope(layer)) scoped.push_back(&layer);
  }
  if (scoped.empty() || (scoped.size() > 1 && !scoped.front()->is_bare())) return std::nullopt;
  Found found = whole(*scoped.front());
  found.guessed = scoped.size() > 1;
  return found;
}

std::vector<std::string> Catalog::labels() const {
  std::vector<std::string> labels;
  for (const FileLayer& layer : layers_) {
    if (in_view(layer)) labels.push_back(layer.label());
  }
  return labels;
}

}  // namespace limn
