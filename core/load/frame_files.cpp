#include "core/load/frame_files.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/text.h"
#include "kernels/image/parallel.h"

namespace limn {
namespace {

/// With no arithmetic on the values.
Plane nearest_bits(const Plane& plane, const kernels::Mapping& mapping, const Box& region) {
  Plane out(region);
  kernels::for_each_row(region, [&](int y) {
    const auto source_y = static_cast<int>(std::floor(mapping.y(y + 0.5)));
    for (int x = region.x0; x < region.x1; ++x)
      *out.at(x, y) = plane.view().value(static_cast<int>(std::floor(mapping.x(x + 0.5))), source_y);
  });
  return out;
}

}  // namespace

PassFile::PassFile(const std::filesystem::path& file, std::unique_ptr<io::ImageReader> opened)
    : path(file), name(io::display_name(file)), reader(std::move(opened)), catalog(reader->header()) {
  const auto& parts = header().parts;
  if (std::all_of(parts.begin(), parts.end(), [](const io::Part& part) { return part.deep || part.subsampled; })) {
    reader->read(0, {}, {});  // Refuses by name, before a missing pass can hide the cause.
  }
}

const io::Attribute* PassFile::attribute(int part, std::string_view wanted) const {
  const std::string lower = lower_case(wanted);
  for (const int index : {part, 0}) {
    for (const io::Attribute& candidate : header().parts[index].attributes) {
      if (lower_case(candidate.name) == lower) return &candidate;
    }
  }
  return nullptr;
}

bool PassFile::is_from_unreal() const {
  const std::vector<io::Attribute>& attributes = header().parts.front().attributes;
  return std::any_of(attributes.begin(), attributes.end(),
                     [](const io::Attribute& attribute) { return attribute.name.starts_with("unreal/"); });
}

FrameFiles::FrameFiles(const std::filesystem::path& input, Resolver resolve, const PassOptions& options,
                       Warnings& warnings)
    : resolve_(std::move(resolve)), options_(options), warnings_(warnings), input_(&open(input)) {
  choose_view_layer();
  beauty_ = find(PassKind::beauty, options.beauty);
  reference_ = beauty_.value_or(Located{{}, input_});
  display_ = reference_.layout().display;
  canvas_ = unite(display(), reference_.layout().data);
  io::check_size(canvas_, reference_.file->name);
}

FrameFiles::FrameFiles(const FrameFiles& frame, const Located& pass)
    : resolve_(frame.resolve_),
      options_(frame.options_),
      warnings_(frame.warnings_),
      files_(frame.files_),
      input_(frame.input_),
      beauty_(frame.beauty_),
      reference_(frame.reference_),
      display_(frame.display_of(pass)),
      canvas_(frame.canvas_of(pass)) {}

double FrameFiles::pixel_aspect() const {
  if (options_.pixel_aspect) return *options_.pixel_aspect;
  const io::Attribute* stated = reference_.layout().find("pixelAspectRatio");
  const double aspect = stated != nullptr && stated->type == "float" ? stated->as<float>().at(0) : 1;
  return aspect > 0.01 && aspect < 100 ? aspect : 1;
}

PassFile& FrameFiles::open(const std::filesystem::path& path) {
  for (PassFile& file : *files_) {
    if (file.path == path) return file;
  }
  PassFile& file = files_->emplace_back(path);
  if (files_->size() > 1) {
    file.catalog.choose(input_->catalog.view_layer());
    file.catalog.choose(input_->catalog.view());
  }
  for (const std::string& name : options_.view_layers) file.catalog.choose(name);
  return file;
}

PassFile& FrameFiles::file_of(const Source& source) {
  return source.file.empty() ? *input_ : open(resolve_(source.file));
}

void FrameFiles::choose_view_layer() {
  Catalog& catalog = input_->catalog;
  const auto& given = options_.view_layers;
  if (options_.beauty && options_.beauty->file.empty()) {
    if (const std::optional<Found> beauty = catalog.named(options_.beauty->layer)) catalog.follow(*beauty);
    if (given.empty()) return;
  }
  std::vector<std::string> known = catalog.view_layers();
  known.insert(known.end(), catalog.views().begin(), catalog.views().end());
  for (const std::string& name : given) {
    if (catalog.choose(name)) continue;
    throw file_error("{}: --view-layer '{}' is not in it; it has {}", input_->name, name,
                     known.empty() ? "no view layers or eyes" : list_some(known));
  }
  const auto warn_of_others = [&](std::vector<std::string> names, const std::string& chosen, const char* what) {
    std::erase(names, chosen);
    const auto is_chosen = [&](const std::string& name) { return lower_case(name) == lower_case(chosen); };
    if (names.empty() || std::any_of(given.begin(), given.end(), is_chosen)) return;
    warnings_.warn(fmt::format("using the {} '{}', not {}; choose with --view-layer", what, chosen, list_some(names)));
  };
  warn_of_others(catalog.view_layers(), catalog.view_layer(), "view layer");
  warn_of_others(catalog.views(), catalog.view(), "eye");
}

Located FrameFiles::placed(PassFile& file, const Found& found, PassKind kind) {
  const bool has_flag =
      kind != PassKind::albedo && kind != PassKind::position && kind != PassKind::material && kind != PassKind::diffuse;
  if (has_flag && (found.guessed || !found.rivals.empty())) {
    warnings_.warn(fmt::format("using '{}' as the {} pass{}; choose with --{} {}:LAYER", found.label, name_of(kind),
                               found.rivals.empty() ? "" : ", not " + list_some(found.rivals), name_of(kind),
                               &file == input_ ? "" : "FILE"));
  }
  return {found, &file};
}

std::optional<Located> FrameFiles::find(PassKind kind, const std::optional<Source>& source) {
  if (source) return locate(*source, kind);
  const std::optional<Found> found = input_->catalog.find(kind);
  if (!found) return std::nullopt;
  Located pass = placed(*input_, *found, kind);
  if (!canvas_.empty()) check_size(pass, fmt::format("--{}", name_of(kind)));
  return pass;
}

Located FrameFiles::locate(const Source& source, std::optional<PassKind> kind) {
  PassFile& file = file_of(source);
  const Catalog& catalog = file.catalog;
  std::optional<Found> found;
  if (!source.layer.empty()) {
    found = catalog.named(source.layer);
    if (!found) {
      throw file_error("{}: {} names the layer '{}', which is not in it; the nearest are {}", file.name, source.flag,
                       source.layer, list_some(nearest_names(source.layer, catalog.labels(), 5)));
    }
  } else {
    if (kind) found = catalog.find(*kind);
    if (!found) found = catalog.main_layer();
    if (!found && !kind) found = catalog.find(PassKind::beauty);
    if (!found) {
      throw file_error("{}: {} needs one of its layers, as FILE:LAYER; it has {}", file.name, source.flag,
                       list_some(catalog.labels()));
    }
  }
  Located pass = kind ? placed(file, catalog.read_as(*found, *kind), *kind) : Located{*found, &file};
  if (!canvas_.empty()) check_size(pass, source.flag);  // The beauty, which comes first, sets the size.
  return pass;
}

bool FrameFiles::is_other_size(const Located& pass) const {
  const Box& theirs = pass.layout().display;
  return theirs.width() != display_.width() || theirs.height() != display_.height();
}

void FrameFiles::check_size(const Located& pass, std::string_view flag) const {
  if (!is_other_size(pass)) return;
  const Box &theirs = pass.layout().display, &ours = reference_.layout().display;
  // Depth estimators round each side to a multiple of 14 or 32 pixels. 16:9 and 16:10 are 11% apart.
  constexpr double most_stretch = 1.05;
  const double stretch = 1.0 * theirs.width() * ours.height() / (1.0 * theirs.height() * ours.width());
  const bool same_shape = stretch < most_stretch && stretch > 1 / most_stretch;
  if (same_shape && options_.resize_passes) return io::check_size(canvas_of(pass.at_own_size()), pass.file->name);
  throw file_error("{}: its size is {}x{}, but the frame's is {}x{}; give {} a pass of the frame's size{}",
                   pass.file->name, theirs.width(), theirs.height(), ours.width(), ours.height(), flag,
                   same_shape ? ", or add --resize-passes" : " (--resize-passes needs one of the frame's shape)");
}

const Box& FrameFiles::display_of(const Located& pass) const {
  return pass.own_size && is_other_size(pass) ? pass.layout().display : display_;
}

Box FrameFiles::canvas_of(const Located& pass) const {
  if (!pass.own_size || !is_other_size(pass)) return canvas_;
  const Box overscan = canvas_ != display_ ? intersect(pass.layout().data, mapping(pass).beneath(canvas_)) : Box();
  return unite(pass.layout().display, overscan);
}

kernels::Mapping FrameFiles::mapping(const Located& pass) const {
  const Box& theirs = pass.layout().display;
  const double across = 1.0 * theirs.width() / display_.width(), down = 1.0 * theirs.height() / display_.height();
  return {{across, theirs.x0 - across * display_.x0}, {down, theirs.y0 - down * display_.y0}};
}

Plane FrameFiles::resized(const Plane& plane, const Located& pass) const {
  const kernels::Mapping place = mapping(pass);
  return resample(plane.view(), place.x.scale > 1 ? kernels::Filter::area : kernels::Filter::bilinear, place, canvas_);
}

/// EXR files share their pixel positions. Any other format holds just the display window.
std::pair<int, int> FrameFiles::offset(const Located& pass) const {
  const Box &theirs = pass.layout().display, &ours = display_of(pass);
  const bool both_exr = pass.file->header().format == "exr" && reference_.file->header().format == "exr";
  return both_exr ? std::pair(0, 0) : std::pair(ours.x0 - theirs.x0, ours.y0 - theirs.y0);
}

Box FrameFiles::window(const Located& pass) const {
  if (!pass.own_size && is_other_size(pass)) return canvas_;
  const auto [dx, dy] = offset(pass);
  const Box& data = pass.layout().data;
  return intersect({data.x0 + dx, data.y0 + dy, data.x1 + dx, data.y1 + dy}, canvas_of(pass));
}

Plane FrameFiles::plane_for(const Located& pass, float background) const {
  const Box canvas = canvas_of(pass);
  return window(pass) == canvas ? Plane(canvas) : Plane(canvas, background);
}

void FrameFiles::queue_resized(const Located& pass, std::function<void(const PassRow&)> take) {
  const Located whole = pass.at_own_size();
  const auto planes = std::make_shared<std::vector<Plane>>();
  for (std::size_t c = 0; c < pass.channels.size(); ++c) planes->push_back(plane_for(whole, 0));
  const auto keep = [planes](const PassRow& row) {
    for (std::size_t c = 0; c < planes->size(); ++c)
      std::copy_n(row.channels[c], row.count, (*planes)[c].at(row.x, row.y));
  };
  queue_uncut(whole, cut(whole, keep));
  finishers_.emplace_back([this, pass, planes, take = std::move(take)] {
    for (int c = 0; c < std::ssize(*planes); ++c) {
      Plane& plane = (*planes)[c];
      const bool holds_bits = pass.type(c) == io::SampleType::uint32;
      plane = holds_bits ? nearest_bits(plane, mapping(pass), canvas_) : resized(plane, pass);
    }
    kernels::for_each_row(canvas_, [&](int y) {
      std::array<const float*, 4> rows{};
      for (std::size_t c = 0; c < planes->size(); ++c) rows.at(c) = (*planes)[c].row(y);
      take({canvas_.x0, y, canvas_.width(), {rows.data(), planes->size()}});
    });
  });
}

void FrameFiles::queue(const Located& pass, std::function<void(const PassRow&)> take, std::function<void()> finish) {
  if (!pass.own_size && is_other_size(pass)) {
    queue_resized(pass, std::move(take));
  } else {
    queue_uncut(pass, cut(pass, std::move(take)));
  }
  if (finish) finishers_.push_back(std::move(finish));
}

void FrameFiles::read_now(const Located& pass, std::function<void(const PassRow&)> take) const {
  pass.file->reader->read(pass.part, pass.channels, cut(pass.at_own_size(), std::move(take)));
}

void FrameFiles::read_palette_indices(const Located& pass, std::function<void(const PassRow&)> take) const {
  pass.file->reader->read_palette_indices(pass.part, cut(pass.at_own_size(), std::move(take)));
}

io::RowSink FrameFiles::cut(const Located& pass, std::function<void(const PassRow&)> take) const {
  const Box kept = window(pass);
  const auto [dx, dy] = offset(pass);
  return [kept, down = dy, skip = kept.x0 - dx - pass.layout().data.x0, take = std::move(take)](
             int y, std::span<const float* const> rows) {
    if (!kept.has_row(y + down)) return;
    std::array<const float*, 4> kept_rows{};
    for (std::size_t c = 0; c < rows.size(); ++c) kept_rows.at(c) = rows[c] + skip;
    take({kept.x0, y + down, kept.width(), {kept_rows.data(), rows.size()}});
  };
}

void FrameFiles::queue_uncut(const Located& pass, io::RowSink take) {
  requests_[{pass.part, pass.file->path}].push_back({pass, std::move(take)});
}

void FrameFiles::read_queued() {
  for (const auto& entry : std::exchange(requests_, {})) {
    const std::vector<Request>& requests = entry.second;
    std::vector<int> channels;
    for (const Request& request : requests)
      channels.insert(channels.end(), request.pass.channels.begin(), request.pass.channels.end());
    requests.front().pass.file->reader->read(entry.first.first, channels,
                                             [&](int y, std::span<const float* const> rows) {
                                               for (const Request& request : requests) {
                                                 request.take(y, rows.first(request.pass.channels.size()));
                                                 rows = rows.subspan(request.pass.channels.size());
                                               }
                                             });
  }
  for (const auto& finish : std::exchange(finishers_, {})) finish();
}

}  // namespace limn
