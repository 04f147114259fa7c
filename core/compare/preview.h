#pragma once

#include <optional>

#include "core/base/json.h"
#include "core/compare/matching.h"
#include "core/compare/result.h"

namespace limn::compare {

struct PreviewRequest {
  Box box;
  std::optional<Sample> worst;
  /// The worst channels of the whole run. Their layers are shown for every pair, so that a reader can follow one.
  std::span<const std::string> also;
  bool is_lossless = true;
  int reduction = 1;  ///< 1 if it is lossless.
  Box crop{};         ///< Is given exactly for the layers that are not. May be empty.
  bool is_crop_only = false;
};

/// Each layer has a `name`, `channels`, `has_worst`, a `kind` ("encoded", "linear", "data" or "ids"), the value to show
/// as `white`, its `usual` level, which few pixels pass, and the `actual` and `reference` sides that exist. A side has
/// the `window` that its file covers, and one of these, or neither if only the crop was asked for:
///
/// - Exact values: a `type`, `samples` from pack_words, and whether it `follows_reference`.
/// - A `picture` of the values from `black` to `white`, and whether it `clips_negatives`. If some are higher, `bright`
///   is a picture of how many stops higher, from 0 to `bright_stops`.
struct Previews {
  Json layers = Json::array();
  Json crops = Json::object();  ///< By a layer's name, its two exact sides.
};

/// The layer of the worst pixel, the main one, and a few of `also`. Either file may be null. Alpha is not applied, so
/// that colour beneath it shows. Throws a file Error.
Previews draw_previews(const ImageFile* actual, const ImageFile* reference, const PreviewRequest& request);

Json box_json(const Box& box);

}  // namespace limn::compare
