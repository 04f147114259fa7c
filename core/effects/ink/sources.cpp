#include "core/effects/ink/sources.h"

#include "core/base/text.h"

namespace limn::ink {
namespace {

std::vector<std::string> source_words() {
  std::vector<std::string> words(kernels::line_kind_names.begin(), kernels::line_kind_names.end());
  words.emplace_back("all");
  return words;
}

Sources parse_sources(std::string_view text) {
  const std::vector<std::string> words = source_words();
  Sources sources{{}, {}};
  for (const std::string_view piece : split(text, ',')) {
    const std::string word = lower_case(trim(piece));
    if (std::ranges::count(words, word) == 0)
      throw usage_error("'{}' is not one of {}", trim(piece), list_some(words, words.size()));
    for (const LineKind kind : kinds_by_rank) {
      if (word == words[index_of(kind)]) sources.add({{kind}, {kind}});
      if (word == "all" && kind != LineKind::albedo) sources.kinds.add(kind);
    }
  }
  return sources;
}

void require_named(LineKinds named, bool has_mask, bool has_selection, Needs& needs) {
  if (named.has(LineKind::objects) && !has_mask) needs.require(Pass::objects, "--sources objects");
  if (named.has(LineKind::depth)) needs.require(Pass::depth, "--sources depth");
  if (named.has(LineKind::creases)) needs.require(Pass::normals, "--sources creases");
  if (named.has(LineKind::folds)) needs.require(Pass::depth, "--sources folds");
  if (named.has(LineKind::materials)) needs.require(Pass::materials, "--sources materials");
  if (named.has(LineKind::albedo)) needs.require(Pass::albedo, "--sources albedo");
  if (named.has(LineKind::silhouette) && !has_selection) {
    needs.require_any({Pass::objects, Pass::depth},
                      "--sources silhouette needs an ID or depth pass, and there is none; name one with --id or "
                      "--depth, or give --mask");
  }
}

}  // namespace

void Sources::add(const Sources& more) {
  kinds.add(more.kinds);
  named.add(more.named);
}

Param sources_param(std::optional<Sources>& value) {
  Param param{"sources",
              "Any of objects, depth, creases, folds, materials, silhouette and albedo, with commas between. all is "
              "each but albedo that has a pass. Default: those of the first three that have one.",
              Param::Kind::value, "LIST",
              [&value](const std::string& given, const std::string&) { value = parse_sources(given); }};
  param.choices = source_words();
  return param;
}

void want_sources(const Sources& sources, bool skip_missing, const SelectionRequest& selection, Needs& needs) {
  const LineKinds kinds = sources.kinds;
  const bool has_mask =
      std::ranges::any_of(selection.entries, [](const SelectionEntry& entry) { return entry.mask.has_value(); });
  if (!skip_missing) require_named(sources.named, has_mask, !selection.entries.empty(), needs);

  std::vector<Pass> enough{Pass::objects, Pass::depth};
  if (kinds.has(LineKind::creases)) enough.push_back(Pass::normals);
  if (kinds.has(LineKind::materials)) enough.push_back(Pass::materials);
  if (kinds.has(LineKind::albedo)) enough.push_back(Pass::albedo);
  needs.use(Pass::alpha);
  for (const Pass pass : enough) needs.use(pass);
  if (!has_mask) {
    needs.require_any(
        enough, "ink needs an ID, depth or normal pass, and there is none; name one with --id, --depth or --normal");
  }
  needs.lens |= kinds.has(LineKind::folds);
  needs.fine = true;
  needs.clean_objects = !sources.named.has(LineKind::objects);
}

}  // namespace limn::ink
