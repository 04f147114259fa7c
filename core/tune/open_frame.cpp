#include "core/tune/open_frame.h"

#include "core/base/text.h"
#include "core/load/id_colors.h"

namespace limn::tune {
namespace {

/// An ID pass counts as two planes, for its runs and the mattes that it keeps.
std::int64_t bytes_of(const Scene& scene) {
  const std::size_t colors = (scene.albedo ? 1 : 0) + (scene.motion ? 1 : 0) + scene.plates.size() + scene.data.size();
  const std::size_t planes = 4 * colors + (scene.depth ? 2 : 0) + (scene.normals ? 3 : 0) + (scene.packed ? 3 : 0) +
                             scene.masks.size() + scene.depths.size() + 2 * scene.ids.size();
  return scene.canvas.area() * static_cast<std::int64_t>(planes * sizeof(float)) +
         (scene.fine ? bytes_of(*scene.fine) : 0);
}

std::string label_of(const Cryptomatte& cryptomatte) {
  const std::string name = lower_case(cryptomatte.name());
  if (cryptomatte.holds_materials()) return "material";
  if (name.find("asset") != std::string::npos) return "asset";
  return name.find("object") != std::string::npos ? "object" : cryptomatte.name();
}

}  // namespace

std::int64_t bytes_of(const Picture& picture) { return picture.canvas.area() * std::int64_t{4 * sizeof(float)}; }

OpenFrame::OpenFrame(const std::filesystem::path& input, const std::shared_ptr<WatchedFiles>& files, const Job& job,
                     AlphaKind alpha)
    : passes_(job.passes),
      color_(job.color),
      warnings_(std::in_place, [this](const std::string& message) { heard_.push_back(message); }),
      loader_({files->resolve(input), [files](const std::filesystem::path& name) { return files->resolve(name); },
               passes_, color_},
              *warnings_) {
  loader_.want_beauty(alpha);
  decoding_warnings_ = take_warnings();
}

void OpenFrame::listen() {
  warnings_.emplace([this](const std::string& message) { heard_.push_back(message); });
}

Notes OpenFrame::take_warnings() {
  listen();
  return std::exchange(heard_, {});
}

void OpenFrame::plan(const Needs& needs) { loader_.plan({&needs, 1}); }

void OpenFrame::decode() {
  take_warnings();
  loader_.files().read_queued();
  for (std::string& warning : take_warnings()) decoding_warnings_.push_back(std::move(warning));
}

Scene OpenFrame::scene(const Needs& needs) {
  Scene loaded = loader_.load(needs);
  note_size(loaded);
  memo_ = loaded.memo;
  return loaded;
}

void OpenFrame::note_size(const Scene& scene) { scene_bytes_ = std::max(scene_bytes_, bytes_of(scene)); }

std::int64_t OpenFrame::bytes() {
  const Box& canvas = loader_.files().canvas();
  const auto planes = static_cast<std::int64_t>(4 + id_layers_.size() + (memo_ ? memo_->size() : 0));
  return scene_bytes_ + canvas.area() * planes * std::int64_t{sizeof(float)} + (shown ? std::ssize(*shown) : 0);
}

void OpenFrame::add_cryptomatte(Cryptomatte& cryptomatte) {
  IdLayer layer{label_of(cryptomatte), cryptomatte.name(), cryptomatte.pass()};
  std::set<std::string> earlier;
  for (const IdLayer& other : id_layers_) {
    if (other.label == layer.label) layer.label = cryptomatte.name();
    for (const auto& [id, thing] : other.things) earlier.insert(thing.name);
  }
  for (const auto& [name, id] : cryptomatte.manifest(*warnings_))
    layer.things[id] = {name, name_selector(name), earlier.contains(name)};
  id_layers_.push_back(std::move(layer));
}

void OpenFrame::add_index(const IndexPass& index) {
  IdLayer layer{index.is_colored() ? "ID colour" : "index", "", index.objects()};
  for (const auto& [id, object] : layer.pass->objects()) {
    const std::string name = index.is_colored() ? fmt::format("#{:06x}", id & ~opaque_black) : std::to_string(id);
    layer.things[id] = {name, name};
  }
  id_layers_.push_back(std::move(layer));
}

const Scene& OpenFrame::survey() {
  if (surveyed_) return *surveyed_;
  Needs needs;
  needs.passes = {Pass::depth, Pass::normals, Pass::albedo, Pass::objects, Pass::alpha};
  plan(needs);
  const IndexPass* index = loader_.objects().want_index();
  const std::vector<Cryptomatte*> cryptomattes = loader_.objects().cryptomattes("");
  for (Cryptomatte* cryptomatte : cryptomattes) cryptomatte->want_if_usable(loader_.files());
  decode();
  surveyed_ = scene(needs);
  for (Cryptomatte* cryptomatte : cryptomattes) {
    if (cryptomatte->pass() != nullptr) add_cryptomatte(*cryptomatte);
  }
  if (index != nullptr) add_index(*index);
  for (std::string& warning : take_warnings()) decoding_warnings_.push_back(std::move(warning));
  return *surveyed_;
}

}  // namespace limn::tune
