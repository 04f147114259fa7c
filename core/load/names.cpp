#include "core/load/names.h"

#include <algorithm>

#include "core/base/text.h"

namespace limn {

std::span<const PassNames> pass_names() {
  using enum PassKind;
  constexpr std::string_view pbrt = "dzdx", vray = "vrayInfo/,cameraTransform";
  static constexpr PassNames table[] = {
      {beauty, "rgba,rgb,combined,beauty,c,ci,finalimage,image,color,colour,rgbcolor"},

      {depth, "depth,z,zdepth,vrayzdepth,octzdepth,pz,zfiltered,depthz,*worlddepth*,*scenedepth*"},
      {depth, "hitdist", Convention::ray_depth},
      {depth, "p", Convention::usual, pbrt},  // Its positions are in camera space.

      {normal, "normals,bumpnormals", Convention::vray_normals, vray},
      {normal, "ns,n", Convention::view_normals_z_away, pbrt},
      {normal, "normal,normals,n,ns,nworld,normalworld,*worldnormal*,*shadingnormal*,*smoothnormal*"},
      {normal, "nn,bumpnormals,ng,ngn,octgeonormal,geometricnormal,shnormal"},
      {normal, "vraynormals,vraybumpnormals", Convention::vray_normals},
      {normal, "ncamera,normalcamera,ncam", Convention::view_normals},
      {normal, "denoisingnormal", Convention::view_normals_z_away},  // A decoy, so used only if asked for.

      {id, "indexob,objectindex,id,objectid,objid,octobjid,opid,renderid,vrayobjectid,vrayrenderid"},
      {id, "rawid,instanceid,index,shapeindex,indexma,materialindex,materialid,octmatid"},

      {material, "indexma,materialindex,materialid,octmatid"},

      {albedo, "albedo,diffcol,diffusecolor,diffusealbedo,basecolor,*diffusefilter*,*unlit*"},
      {albedo, "diffuse", Convention::usual, vray},  // Elsewhere it is lighting.
      {albedo, "denoisingalbedo,denoisealbedo"},

      {diffuse, "diffusedirect", Convention::times_albedo, "arnold/"},
      {diffuse, "diffdir,diffusedirect,diffuselightingraw,rawlighting,rawlight,vrayrawlighting"},

      {position, "pref,rest,p,position,pworld,*worldposition*"},  // The first two move with the object.

      {motion, "vector"},  // Other renderers' differ in their units, so they are taken only when named.

      {decoy, "element"},  // Karma's, which counts faces.
      {decoy, "mist,denoisingdepth,denoisingnormal,*tangent*,*facingratio*,vector,uv,forward,backward,*motion*"},
  };
  return table;
}

std::string plain_name(std::string_view layer) {
  std::string name = lower_case(layer.substr(layer.rfind('.') + 1));
  std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return name;
}

bool is_name_of_a_pass(std::string_view layer) {
  return std::ranges::any_of(pass_names(), [name = plain_name(layer)](const PassNames& row) {
    return row.kind <= PassKind::id && row.only_with.empty() && std::ranges::count(split(row.names, ','), name) > 0;
  });
}

bool is_cryptomatte_name(std::string_view layer) {
  const std::string name = plain_name(layer);
  return name.find("crypto") != std::string::npos || name.find("actorhitproxymask") != std::string::npos;
}

std::string_view name_of(PassKind kind) {
  constexpr std::string_view names[] = {"beauty",   "depth",    "normal", "id",      "albedo",
                                        "position", "material", "vector", "diffuse", "decoy"};
  return names[static_cast<int>(kind)];
}

}  // namespace limn
