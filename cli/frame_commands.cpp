#include "cli/frame_commands.h"

#include "cli/shot_command.h"
#include "core/effects/all.h"
#include "core/recipe/assignment.h"

namespace limn::cli {
namespace {

/// As --set would, after every other change, and under the name of --wedge in messages.
void set_variant(Recipe& recipe, const std::string& prefix, const std::vector<std::string>& variant) {
  const auto renamed = [&](const std::string& text) {
    const std::string as_set = "--set " + prefix;
    return text.starts_with(as_set) ? "--wedge " + text.substr(as_set.size()) : text;
  };
  for (const std::string& assignment : variant) {
    const std::string whole = prefix + assignment, key = whole.substr(0, whole.find('='));
    if (key.find('.') == std::string::npos)
      throw usage_error("--wedge: '{}' is not NAME.KEY, such as {}.{}", key, recipe.steps.front().name, key);
    try {
      set_in_recipe(recipe, whole);
    } catch (const Error& error) {
      throw usage_error("{}", renamed(error.what()));
    }
    std::vector<Settings*> tables{&recipe.passes, &recipe.output};
    for (StepRequest& step : recipe.steps) {
      tables.push_back(&step.overrides);
      for (Settings& entry : step.objects) tables.push_back(&entry);
      for (Settings& entry : step.entries) tables.push_back(&entry);
    }
    for (Settings* table : tables) {
      if (!table->empty() && table->back().origin == "--set " + key) table->back().origin = renamed("--set " + key);
    }
  }
}

class EffectCommand final : public ShotCommand {
 public:
  explicit EffectCommand(const EffectType& type) : type_(type), flags_(type) {}

  Description describe() const override {
    return {type_.name,
            type_.summary,
            {input_argument()},
            fmt::format("limn {} shot.exr {} -o {}.png", type_.name, type_.example, type_.name)};
  }

 private:
  Params own_params() override {
    Params all = flags_.params();
    add_group(all, "Every effect",
              {texts("key", "FRAME:KEY=VALUE", keys_,
                     "A number or colour at one frame, such as 1001:strength=0. It moves from key to key.")});
    return all;
  }

  std::string wedge_key() const override { return "KEY"; }

  void prepare(Job& job, const Invocation& invocation, const std::vector<std::string>& variant) override {
    Recipe recipe;
    recipe.steps.push_back({&type_, type_.name, "", settings_for(flags_.params(), invocation.settings)});
    for (const std::string& key : keys_) key_in_recipe(recipe, key);
    set_variant(recipe, type_.name + ".", variant);
    job.look = Look(recipe.steps);
  }

  const EffectType& type_;
  Step flags_;
  std::vector<std::string> keys_;
};

class RunCommand final : public ShotCommand {
 public:
  Description describe() const override {
    return {"run",
            "Apply a recipe: several effects, stacked in memory.",
            {{"RECIPE", "A TOML file of [[effect]] tables, whose keys are the flags' names."}, input_argument()},
            "limn run toon.toml 'shot.####.exr' --set ink.width=3 -o 'out/toon.####.png'"};
  }

 private:
  Params own_params() override {
    Params all{common(texts("set", "NAME.KEY=VALUE", assignments_,
                            "Change one key. NAME is an effect's name, which defaults to its type; an entry of it, "
                            "such as glow.objects.2; passes; or output.")),
               texts("key", "FRAME:NAME.KEY=VALUE", keys_,
                     "A number or colour at one frame, such as 1001:glow.strength=0. It moves from key to key.")};
    all.push_back(flag("isolate", isolate_, "Write the whole look alone, on transparency."));
    add_group(all, "", flags_.recipe_wide_params());
    return all;
  }

  std::string wedge_key() const override { return "NAME.KEY"; }

  void prepare(Job& job, const Invocation& invocation, const std::vector<std::string>& variant) override {
    Recipe recipe = read_recipe(invocation.arguments.front());
    for (StepRequest& step : recipe.steps)
      step.overrides = settings_for(flags_.recipe_wide_params(), invocation.settings);
    for (const std::string& assignment : assignments_) set_in_recipe(recipe, assignment);
    for (const std::string& key : keys_) key_in_recipe(recipe, key);
    set_variant(recipe, "", variant);
    apply_settings(job.pass_params(), recipe.passes);
    apply_settings(job.output_params(), recipe.output);
    job.look = Look(recipe.steps, isolate_);
  }

  std::vector<std::string> assignments_, keys_;
  bool isolate_ = false;
  Step flags_{effect_types().front()};
};

class ConvertCommand final : public ShotCommand {
 public:
  Description describe() const override {
    return {"convert",
            "Write a frame or a shot in another format, with no effect.",
            {input_argument()},
            "limn convert 'shot.####.exr' -o 'review/shot.####.png'"};
  }

 private:
  Params own_params() override { return {}; }
  void prepare(Job&, const Invocation&, const std::vector<std::string>&) override {}
};

class MatteCommand final : public ShotCommand {
 public:
  Description describe() const override {
    return {"matte",
            "Write a selection's coverage as one grey channel.",
            {input_argument()},
            "limn matte shot.exr --select Suzanne -o matte.png"};
  }

 private:
  Params own_params() override {
    Params all;
    add_group(all, "Selection", entry_.params());
    add_group(all, "Selection", selection_.params());
    return all;
  }

  void prepare(Job& job, const Invocation&, const std::vector<std::string>&) override {
    if (!entry_.names_objects() && entry_.exclude.empty())
      throw usage_error("matte needs a selection; give --select or --mask (limn inspect lists the objects)");
    selection_.entries = {entry_};
    job.matte = selection_;
  }

  SelectionEntry entry_;
  SelectionRequest selection_;
};

}  // namespace

Commands make_frame_commands() {
  Commands commands;
  for (const EffectType& type : effect_types()) commands.push_back(std::make_unique<EffectCommand>(type));
  commands.push_back(std::make_unique<RunCommand>());
  commands.push_back(std::make_unique<ConvertCommand>());
  commands.push_back(std::make_unique<MatteCommand>());
  return commands;
}

}  // namespace limn::cli
