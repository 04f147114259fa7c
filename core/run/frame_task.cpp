#include "core/run/frame_task.h"

#include "core/base/threads.h"
#include "core/run/elements.h"

namespace limn {

FrameTask::FrameTask(const Job& job, const OutputPlan* plan, FrameSource source, int frame, Warnings& warnings)
    : job_(job), plan_(plan), source_(std::move(source)), frame_(frame), warnings_(warnings) {}

void FrameTask::with_loader(const std::function<void(Loader&)>& use) {
  exclusively(mutex_, [&] {
    if (failure_) std::rethrow_exception(failure_);
    try {
      if (!loader_) plan(loader_.emplace(source_, warnings_));
      use(*loader_);
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  });
}

void FrameTask::plan(Loader& loader) {
  if (job_.matte) {
    job_.matte->want(needs_.emplace_back());
  } else {
    loader.want_beauty(job_.look.starting_alpha());
    needs_ = needs_of(*job_.look.at(frame_, loader.beauty().encoding.space));
  }
  if (needs_.empty()) needs_.emplace_back();  // With no effect, the beauty must still be loaded.
  loader.plan(needs_);
  if (plan_ != nullptr)
    encoder_.emplace(loader.files(), *plan_, job_.matte ? nullptr : &loader.beauty_tag(),
                     job_.elements ? element_names(job_.look.steps()) : std::vector<std::string>());
}

const FrameFiles& FrameTask::open() {
  with_loader([](Loader&) {});
  return loader_->files();
}

Box FrameTask::read() {
  Box canvas;
  with_loader([&](Loader& loader) {
    for (const Needs& needs : needs_) canvas = loader.load(needs).canvas;
    picture_ = std::move(loader.beauty());
  });
  return canvas;
}

Scene FrameTask::scene(const Needs& needs) {
  Scene loaded;
  with_loader([&](Loader& loader) { loaded = loader.load(needs); });
  return loaded;
}

void FrameTask::draw(Footage& footage) {
  if (job_.matte) {
    matte_ = Selection(*job_.matte, scene(needs_.front()), false).all();
  } else if (plan_ == nullptr) {
    svg_ = draw_frame_as_svg(job_.look, frame_, footage, take_picture());
  } else if (job_.elements) {
    draw_frame(job_.look, frame_, footage, picture_, &encoder_->color(),
               element_keeper(picture_, encoder_->color(), elements_));
  } else {
    if (encoder_->writes_straight_alpha()) picture_.track_substances();
    draw_frame(job_.look, frame_, footage, picture_, &encoder_->color());
  }
}

std::string FrameTask::encode() {
  if (plan_ == nullptr) return std::move(svg_);
  std::string bytes = matte_ ? encoder_->encode_matte(*matte_) : encoder_->encode_frame(take_picture(), elements_);
  encoder_.reset();  // The frames that follow may keep this one, but only for its scene.
  elements_.clear();
  return bytes;
}

}  // namespace limn
