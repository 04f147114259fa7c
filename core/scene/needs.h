#pragma once

#include <map>
#include <set>

#include "core/base/selector.h"
#include "core/base/source.h"

namespace limn {

/// Passes that are found by their names.
enum class Pass { objects, materials, depth, normals, albedo, motion, alpha, diffuse, position };

/// What one effect wants of a scene. It is known before any file is opened.
struct Needs {
  /// What to say if a frame has none of those passes.
  struct Demand {
    std::vector<Pass> any_of;
    std::string complaint;
    bool fatal;
  };

  std::set<Pass> passes;                      ///< Read if they are there.
  std::set<std::pair<Pass, Pass>> stand_ins;  ///< The second of each is read only where the first is not there.
  std::vector<Demand> demands;
  std::string scene_units_for;  ///< If not empty, what needs the depth to be a true distance.
  bool lens = false, view_rotation = false;
  bool fine = false;   ///< Scene::fine, if there is one.
  bool time = false;   ///< What it draws depends on Scene::frame.
  bool lines = false;  ///< It traces lines, whose memory depends on what the frame shows.
  int neighbours = 0;  ///< How many frames on each side it wants the same of: see Stage::neighbour.

  std::string cryptomatte;  ///< Where objects are looked for; empty for the default.
  std::vector<Selector> selectors;
  bool clean_objects = false;  ///< Pass::objects is left out if it is filtered, and another pass will do.
  bool names = false;          ///< Those of Pass::objects.

  std::vector<Source> masks, depths;
  std::vector<Source> plates;    ///< Colour, in the beauty's working space.
  std::vector<Source> textures;  ///< Pictures of any size.
  std::vector<Source> data;      ///< Colour channels, as stored.
  bool exact = false;            ///< Plates keep their alpha as it is stored.

  void use(Pass pass) { passes.insert(pass); }
  /// Uses the pass, and warns if it is not there.
  void prefer(Pass pass, std::string warning);
  /// Uses the pass, and fails the frame if it is not there. `user` is an effect or a flag, for the message.
  void require(Pass pass, std::string_view user, std::string_view other_way = "");
  void require_any(std::vector<Pass> any_of, std::string complaint);
  void require_scene_depth(std::string_view user);

  std::vector<Source> sources() const;
};

}  // namespace limn
