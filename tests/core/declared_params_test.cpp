#include <doctest/doctest.h>

#include "core/base/text.h"
#include "core/recipe/assignment.h"
#include "core/recipe/look.h"

namespace core_declared_params {

using namespace limn;

namespace {

/// Has one number for each of its `names`, and gives them as its drawing.
class Declaring final : public Effect {
 public:
  Params params() override {
    Params all{declaring(text("names", "LIST", names_, ""))};
    for (auto& [name, value] : values_) all.push_back(number("values." + name, value, {0, 100}, ""));
    return all;
  }
  void declare(const std::vector<Settings>&) override {
    for (const std::string_view name : split(names_, ',')) values_[std::string(name)] = 1;
  }
  bool needs_selection() const override { return false; }
  Layer draw(const Stage&) const override { return {}; }
  void check() const override { latest = values_; }

  static inline std::map<std::string, double> latest;

 private:
  std::string names_;
  std::map<std::string, double> values_;
};

}  // namespace

TEST_CASE("params that another declares take values and keys, in any order") {
  const EffectType type{"own", "", "", make_effect<Declaring>, "", {"values"}};
  Recipe recipe;
  recipe.steps.push_back({&type, "own"});
  set_in_recipe(recipe, "own.values.a=7");
  key_in_recipe(recipe, "1:values.b=0");
  key_in_recipe(recipe, "5:own.values.b=8");
  set_in_recipe(recipe, "own.names=a,b,c");
  Look(recipe.steps).at(2, ColorSpace());
  CHECK(Declaring::latest == std::map<std::string, double>{{"a", 7}, {"b", 2}, {"c", 1}});

  set_in_recipe(recipe, "own.values.d=1");
  CHECK_THROWS_WITH_AS(Look(recipe.steps), doctest::Contains("values.d: unknown key"), Error);
}

}  // namespace core_declared_params
