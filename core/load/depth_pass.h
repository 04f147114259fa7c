#pragma once

#include <atomic>

#include "core/load/depth_levels.h"
#include "core/load/frame_files.h"
#include "core/scene/scene.h"
#include "kernels/surface/depth_noise.h"

namespace limn {

/// Turns one stored depth pass, of any encoding, into a Depth over the canvas.
class DepthPass {
 public:
  /// Queues the pass with `files`. The camera is what flags and metadata say.
  DepthPass(FrameFiles& files, const Located& pass, const Camera& camera);
  /// For Unity's packed pass, which the caller reads: give finish() the depth from 0 to 1.
  DepthPass(FrameFiles& files, const Located& pass, const Camera& camera, Precision precision);

  /// With the channels that hold the depth.
  const Located& located() const { return pass_; }
  /// Whether the values are distances, and not levels of some unknown range.
  bool in_scene_units() const;

  /// The rest is for when the files have been read.
  void finish(Plane stored);
  /// Throws a file Error if the pass proved to be a colour picture.
  const std::shared_ptr<Depth>& depth() const;
  const Precision& precision() const { return precision_; }
  const kernels::DepthNoise& noise() const { return noise_; }

 private:
  /// A stored value v stands for offset + v slope, or for one over that.
  struct Formula {
    double offset = 0, slope = 1;
    bool reciprocal = false;
  };

  /// Of the values, once they are unpacked.
  io::SampleType sample_type() const;
  void settle_type();
  std::vector<int> channels_to_read();
  void take(const PassRow& row);
  void look_for_color(const PassRow& row);
  bool has_unknown_range() const;
  void apply_range(float* values, int count) const;
  void decode_row(int y, Depth& depth) const;

  FrameFiles& files_;
  const PassOptions& options_ = files_.options();
  Located pass_;
  Camera camera_;
  DepthType type_ = DepthType::planar;
  std::vector<double> range_ = options_.depth_range;
  bool unity_packed_ = false;
  Formula formula_;
  kernels::DepthEncoding encoding_;
  /// Plain floats need nothing but their background marked, which is done while each row is in the cache.
  bool decoded_on_arrival_ = false;

  Plane stored_;
  /// For green and blue: a value that it has, whether it has another, and whether it strays from red.
  struct Tint {
    std::atomic<float> seen = -1;
    std::atomic<bool> varies = false, differs = false;
  };
  std::array<Tint, 2> tints_;

  std::shared_ptr<Depth> depth_;
  Precision precision_;
  kernels::DepthNoise noise_;
};

}  // namespace limn
