#pragma once

#include "core/base/selector.h"
#include "core/load/cryptomatte.h"
#include "core/load/index_pass.h"

namespace limn {

/// Some objects of one pass.
struct Members {
  std::shared_ptr<const IdPass> pass;
  std::set<Id> ids;
};

/// A frame's ID passes. Ask with the want functions, read the files, then use the rest. `type` is --cryptomatte.
class Objects {
 public:
  explicit Objects(FrameFiles& files) : files_(files) {}

  /// Throws a file Error if the frame has no pass that the selector could apply to.
  void want(const Selector& selector, const std::string& type);
  /// The pass that tells objects apart best. Returns whether there is one. A Cryptomatte may prove damaged only when it
  /// is read; ask again then, for the next best.
  bool want_best(const std::string& type);
  /// The same, for materials.
  bool want_materials();
  /// Null if there is no index or colour-ID pass.
  const IndexPass* want_index();
  /// In the order in which names are looked for.
  std::vector<Cryptomatte*> cryptomattes(const std::string& type);
  /// Whether a manifest has the name, literally or as a wildcard. Needs no pixels.
  bool in_manifest(const std::string& name, const std::string& type);

  /// Warns of an index or colour that is not in the frame.
  Members pick(const Selector& selector, const std::string& type);
  /// Null if there is none.
  std::shared_ptr<const IdPass> best(const std::string& type);
  /// Whether that is an index pass that has proved to be filtered.
  bool best_is_filtered(const std::string& type);
  std::shared_ptr<const IdPass> materials();
  /// Where one of the passes that it has given out comes from.
  const Located& located(const IdPass& pass) const;
  /// Null unless materials() come from an index pass.
  const IndexPass* material_index() const { return material_index_.get(); }
  /// Those that the manifest has for the objects of best().
  std::map<Id, std::string> names(const std::string& type);

 private:
  struct Listed {
    Cryptomatte* cryptomatte = nullptr;
    std::set<Id> ids;
    bool literal = false;
  };

  Cryptomatte* material_cryptomatte();
  const Listed& look_up(const std::string& name, const std::string& type);
  /// The passes in which to look for the name's hash.
  std::vector<Cryptomatte*> hash_candidates(const std::string& name, const std::string& type);
  bool is_everything(const Selector& selector, const std::string& type);
  Members pick_name(const std::string& name, const std::string& type);
  std::set<Id> colors_near(Id color) const;
  std::set<Id> pick_color(Id color) const;

  FrameFiles& files_;
  std::optional<std::list<Cryptomatte>> cryptomattes_;
  std::unique_ptr<IndexPass> index_, material_index_;
  std::map<std::pair<std::string, std::string>, Listed> looked_up_;
};

}  // namespace limn
