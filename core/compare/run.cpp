#include "core/compare/run.h"

#include "core/compare/heat_map.h"
#include "core/compare/html_report.h"
#include "core/compare/junit_report.h"
#include "core/compare/update.h"
#include "core/io/image_io.h"
#include "core/io/output_file.h"
#include "kernels/image/parallel.h"

namespace limn::compare {
namespace {

Result compare_and_draw(const Pair& pair, const Criteria& criteria, const HeatMapFile& heat_map, Warnings& warnings) {
  Comparison comparison = compare_pair(pair, criteria, warnings);
  if (heat_map.path.empty()) return std::move(comparison.result);
  if (comparison.errors.empty()) {
    warnings.warn("no heat map", fmt::format("{} is not written, as the pixels of {} could not be compared",
                                             heat_map.path.string(), pair.name));
  } else {
    io::write_file(heat_map.path, encode_picture(draw_heat_map(comparison, criteria).picture, heat_map.format));
  }
  return std::move(comparison.result);
}

/// Warns of the first few, so that a long shot does not bury its results.
class PatchWarnings {
 public:
  void add(const Result& result, Warnings& warnings) {
    constexpr int most_named = 5;
    if (!result.figures || !result.figures->patch) return;
    const auto& [box, pixels] = *result.figures->patch;
    if (++count_ > most_named) return warnings.warn("more pairs pass with a solid patch; --json and --html give each");
    warnings.warn(
        fmt::format("{}: --allow-percent excuses a solid patch of {} pixels, {}x{} at {},{}; to let only edges differ, "
                    "give --forgive-edges without it",
                    result.pair.name, pixels, box.width(), box.height(), box.x0, box.y0));
  }

 private:
  int count_ = 0;
};

/// Hands over each result in order. Only a few are held at once.
void compare_all(const Pairing& pairing, const Criteria& criteria, const std::vector<HeatMapFile>& heat_maps,
                 Warnings& warnings, const std::function<void(Result)>& take) {
  constexpr int pairs_at_once = 4;  // Most formats decode on one thread; more pairs would cost more memory.
  const auto total = static_cast<int>(pairing.pairs.size());
  PatchWarnings patches;
  for (int first = 0; first < total; first += pairs_at_once) {
    std::vector<Result> batch(std::min(pairs_at_once, total - first));
    kernels::parallel_ranges(first, first + static_cast<int>(batch.size()), 1, [&](int begin, int end) {
      for (int i = begin; i < end; ++i)
        batch[i - first] = compare_and_draw(pairing.pairs[i], criteria, heat_maps[i], warnings);
    });
    for (Result& result : batch) {
      patches.add(result, warnings);
      take(std::move(result));
    }
  }
}

}  // namespace

void run_comparison(const Inputs& inputs, const Criteria& criteria, const Outputs& outputs, Warnings& warnings,
                    const Listener& listener) {
  criteria.check();
  const Pairing pairing = find_pairs(inputs, warnings);
  const std::size_t total = pairing.pairs.size();
  std::vector<Result> results;
  compare_all(pairing, criteria, plan_outputs(outputs, inputs, pairing), warnings, [&](Result result) {
    if (!outputs.update) listener(result, total);
    if (outputs.update || !outputs.junit.empty() || !outputs.html.empty()) results.push_back(std::move(result));
  });

  const std::string title =
      fmt::format("{} against {}", io::display_name(inputs.actual), io::display_name(inputs.reference));
  if (!outputs.junit.empty()) io::write_file(outputs.junit, junit_report(inputs.reference, results));
  if (!outputs.html.empty())
    io::write_file(outputs.html, outputs.html_page(html_report_data(title, results, criteria, outputs.acceptance)));
  if (!outputs.update) return;
  for (Result& result : results) {
    update_reference(result);
    listener(result, total);
  }
}

}  // namespace limn::compare
