#include "cli/inspect_command.h"

#include "cli/console.h"
#include "core/base/path_param.h"
#include "core/base/text.h"
#include "core/inspect/inspection.h"
#include "core/io/output_file.h"
#include "core/run/output_check.h"
#include "core/run/shot.h"

namespace limn::cli {
namespace {

std::string listed(const Json& names, std::size_t most = 12) {
  return list_some(names.get<std::vector<std::string>>(), most);
}

std::string line(const std::string& text) { return one_line(text) + "\n"; }

std::string passes_text(const Json& report) {
  std::string text = "\nPasses\n";
  for (const auto& [name, pass] : report["passes"].items()) {
    const std::string range =
        pass.contains("min") ? fmt::format(", {} to {}", pass["min"].dump(), pass["max"].dump()) : "";
    const std::string space = pass.contains("space") ? ", " + pass["space"].get<std::string>() + " space" : "";
    const std::string part = pass["part"] != 0 ? " in part " + pass["part"].dump() : "";
    const std::string file = pass["file"] != report["file"] ? " of " + pass["file"].get<std::string>() : "";
    text += line(fmt::format("  {:9}{}{}{} ({}{}{})", name, listed(pass["channels"]), part, file,
                             pass["type"].get<std::string>(), space, range));
  }
  for (const Json& type : report["cryptomattes"]) {
    const std::string state = !type["usable"].get<bool>()   ? "unusable"
                              : type["manifest_names"] == 0 ? "no manifest"
                                                            : type["manifest_names"].dump() + " in the manifest";
    text += line(
        fmt::format("  {:9}{} ({} ranks, {})", "crypto", type["name"].get<std::string>(), type["ranks"].dump(), state));
  }
  for (const Json& mask : report["masks"]) text += line(fmt::format("  {:9}{}", "mask", listed(mask["channels"])));
  return text + line("  All layers: " + listed(report["layers"], 40));
}

/// As it must be given to --select, in quotes where spaces at its ends would not show.
std::string selector_for(const Json& object) {
  if (object.contains("index"))
    return object["index"].dump() + (object.contains("color") ? " or " + object["color"].get<std::string>() : "");
  if (object.contains("color")) return object["color"].get<std::string>();
  if (object.contains("hash")) return "(unnamed, ID " + object["hash"].get<std::string>() + ")";
  const std::string name = object["name"].get<std::string>(), selector = name_selector(name);
  return trim(name) == name ? selector : "'" + selector + "'";
}

/// The largest, in their own order.
std::string group_text(const std::string& heading, std::vector<const Json*> objects, std::size_t most) {
  const auto pixels = [](const Json* object) { return (*object)["pixels"].get<double>(); };
  const std::size_t hidden = objects.size() - std::min(objects.size(), most);
  std::stable_sort(objects.begin(), objects.end(), [&](const Json* a, const Json* b) { return pixels(a) > pixels(b); });
  objects.resize(objects.size() - hidden);
  std::sort(objects.begin(), objects.end());
  std::string text = "\n" + line(fmt::format("Objects in {} (pixels, and what to --select)", heading));
  for (const Json* object : objects)
    text += line(fmt::format("  {:>11.1f}  {}", pixels(object), selector_for(*object)));
  return hidden == 0 ? text : text + fmt::format("  and {} more, none of them larger; --all lists them\n", hidden);
}

std::string objects_text(const Json& objects, bool all) {
  constexpr std::size_t most_listed = 20;
  std::vector<std::pair<std::string, std::vector<const Json*>>> groups;
  for (const Json& object : objects) {
    const std::string heading = object.value("cryptomatte", "the ID pass");
    if (groups.empty() || groups.back().first != heading) groups.emplace_back(heading, std::vector<const Json*>());
    groups.back().second.push_back(&object);
  }
  std::string text;
  for (const auto& [heading, members] : groups)
    text += group_text(heading, members, all ? members.size() : most_listed);
  return text;
}

std::string suggestions_text(const Json& pass) {
  std::string text;
  for (const Json& suggestion : pass.value("suggestions", Json::array())) {
    text +=
        fmt::format("  Try {}: {}\n", suggestion["flags"].get<std::string>(), suggestion["reason"].get<std::string>());
  }
  return text;
}

std::string color_text(const Json& passes) {
  if (!passes.contains("beauty")) return "";
  const Json& color = passes["beauty"]["color"];
  const std::string id = color.contains("id") ? fmt::format(" ({})", color["id"].get<std::string>()) : "";
  const std::string reason = color.contains("tag") ? "from its " + color["tag"].get<std::string>() : "as it has no tag";
  return "\nColour\n" + line(fmt::format("  {}{}, {}", color["space"].get<std::string>(), id, reason)) +
         suggestions_text(passes["beauty"]);
}

std::string depth_text(const Json& passes) {
  if (!passes.contains("depth")) return "";
  const Json& depth = passes["depth"];
  std::string text = fmt::format("\nDepth\n  Precision: {}\n  Noise: ", depth["precision"].get<std::string>());
  const auto percent = [&](const char* key) { return 100 * depth["noise"][key].get<double>(); };
  text += depth.contains("noise") ? fmt::format(
                                        "{:.3g}% of the depth, over {:.3g}% of the frame; smaller steps there draw "
                                        "no line\n",
                                        percent("size"), percent("coverage"))
                                  : "none\n";
  return text + suggestions_text(depth);
}

std::string camera_text(const Json& report) {
  const Json camera = report.value("camera", Json::object());
  std::string text =
      camera.empty() ? "\nCamera\n" : fmt::format("\nCamera ({})\n", camera["source"].get<std::string>());
  if (camera.contains("hfov")) text += fmt::format("  --hfov {:.2f}\n", camera["hfov"].get<double>());
  if (camera.contains("ortho_width"))
    text += fmt::format("  --ortho-width {:.5g}\n", camera["ortho_width"].get<double>());
  if (camera.contains("lens_shift")) {
    const Json& shift = camera["lens_shift"];
    text += fmt::format("  --lens-shift {:.4f},{:.4f}\n", shift[0].get<double>(), shift[1].get<double>());
  }
  if (camera.contains("rotation")) {
    std::vector<std::string> numbers;
    for (const Json& row : camera["rotation"]) {
      for (const Json& number : row) numbers.push_back(fmt::format("{:.4f}", number.get<double>()));
    }
    std::string joined = list_some(numbers, 9);
    std::erase(joined, ' ');
    text += fmt::format("  --camera-rotation {}\n", joined);
  }
  if (report.contains("camera_note")) {
    const char* flags = camera.contains("hfov") || camera.contains("ortho_width") ? "--camera-rotation"
                        : camera.contains("rotation")                             ? "--hfov or --ortho-width"
                                                      : "--hfov or --ortho-width, and --camera-rotation,";
    text +=
        fmt::format("  Unknown: {}; give {} where an effect asks\n", report["camera_note"].get<std::string>(), flags);
  }
  return text;
}

std::string effects_text(const Json& effects) {
  std::vector<std::string> ready;
  std::map<std::string, std::vector<std::string>> blocked;  // By reason.
  for (const auto& [name, effect] : effects.items())
    (effect["can_run"].get<bool>() ? ready : blocked[effect["reason"].get<std::string>()]).push_back(name);
  std::string text =
      fmt::format("\nEffects that can run\n  {}\n", ready.empty() ? "none" : list_some(ready, ready.size()));
  for (const auto& [reason, names] : blocked)
    text += line(fmt::format("  not {}: {}", list_some(names, names.size()), reason));
  return text;
}

std::string report_text(const Json& report, bool all_objects) {
  const Json& data = report["data_window"];
  std::string text =
      fmt::format("{}: {}x{}", report["file"].get<std::string>(), report["width"].dump(), report["height"].dump());
  if (data != report["display_window"])
    text += fmt::format(", data {}x{} at {},{}", data["width"].dump(), data["height"].dump(), data["x"].dump(),
                        data["y"].dump());
  text = line(text);
  const auto choices = [&](const char* heading, const char* all, const char* chosen) {
    if (report[all].size() < 2) return std::string();
    return line(fmt::format("{}: {} (using {})", heading, listed(report[all]), report[chosen].get<std::string>()));
  };
  text += choices("View layers", "view_layers", "view_layer") + choices("Eyes", "views", "view");
  return text + passes_text(report) + color_text(report["passes"]) + depth_text(report["passes"]) +
         objects_text(report["objects"], all_objects) + camera_text(report) + effects_text(report["effects"]);
}

class InspectCommand final : public Command {
 public:
  Description describe() const override {
    return {"inspect",
            "List a render's passes, objects and camera, and the effects that can run on it.",
            {{"INPUT", "A render, a sequence (its first frame), or - for standard input."}},
            "limn inspect shot.exr --sheet sheet.png"};
  }

  Params params() override {
    Params all{flag("json", json_, "Print JSON."), flag("all", all_, "List every object, not only the largest."),
               file_path("sheet", "OUT.png", sheet_,
                         "Draw a labelled contact sheet of the passes and the largest objects and materials.")};
    add_group(all, "Passes", passes_.params());
    return all;
  }

  ExitStatus run(const Invocation& invocation) override {
    passes_.check();
    if (!sheet_.empty() && lower_case(sheet_.extension().string()) != ".png")
      throw usage_error("--sheet: '{}' does not end in .png", sheet_.string());
    const ShotInputs shot(invocation.arguments.front(), passes_.sources(), {}, warnings());
    OverwriteGuard(shot.all_files(), "choose another --sheet").check(sheet_);
    const int frame = shot.frames().front();
    Inspection inspection(shot.input(frame), shot.resolver(frame), passes_, !sheet_.empty(), warnings());
    const std::string sheet = sheet_.empty() ? "" : inspection.sheet();
    const Json report = inspection.report();
    if (!sheet_.empty()) io::write_file(sheet_, sheet);
    print_result(json_ ? json_line(report) : report_text(report, all_));
    return done;
  }

 private:
  PassOptions passes_;
  std::filesystem::path sheet_;
  bool json_ = false, all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace limn::cli
