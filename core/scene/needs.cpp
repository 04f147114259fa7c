#include "core/scene/needs.h"

namespace limn {

void Needs::prefer(Pass pass, std::string warning) {
  use(pass);
  demands.push_back({{pass}, std::move(warning), false});
}

void Needs::require(Pass pass, std::string_view user, std::string_view other_way) {
  constexpr std::pair<const char*, const char*> words[] = {
      {"an ID", "name one with --id"},      {"a material", "render a material Cryptomatte or index"},
      {"a depth", "name one with --depth"}, {"a normal", "name one with --normal"},
      {"an albedo", "render one"},          {"a motion vector", "render the Vector pass, or name one with --vector"}};
  const auto& [name, mend] = words[static_cast<int>(pass)];
  require_any({pass}, fmt::format("{} needs {} pass, and there is none; {}{}{}", user, name, mend,
                                  other_way.empty() ? "" : ", or ", other_way));
}

void Needs::require_any(std::vector<Pass> any_of, std::string complaint) {
  passes.insert(any_of.begin(), any_of.end());
  demands.push_back({std::move(any_of), std::move(complaint), true});
}

void Needs::require_scene_depth(std::string_view user) {
  require(Pass::depth, user);
  scene_units_for = user;
}

std::vector<Source> Needs::sources() const {
  std::vector<Source> all;
  for (const auto* kind : {&masks, &depths, &plates, &textures, &data})
    all.insert(all.end(), kind->begin(), kind->end());
  return all;
}

}  // namespace limn
