#include "core/passes/names.h"

namespace limn {

std::span<const PassNames> pass_names() {
  using enum PassKind;
  static constexpr PassNames table[] = {
      {beauty, "rgba,rgb,combined,beauty,c,ci,finalimage,image,color,colour,rgb_color"},

      {depth, "depth,z,zdepth,z_depth,z-depth,z depth,vrayzdepth,octzdepth,pz,__depth,zfiltered,depthz,*worlddepth*"},
      {depth, "hitdist", Convention::ray_depth},
      {depth, "dd.y", Convention::ray_depth},
      {depth, "p", Convention::usual, "dzdx"},  // pbrt's positions are in camera space.

      {normal, "normals,bumpnormals,vraynormals,vraybumpnormals", Convention::vray_normals, "vrayInfo/"},
      {normal, "ns,n", Convention::pbrt_normals, "dzdx"},
      {normal,
       "normal,normals,n,ns,nworld,__nworld,n_world,normal_world,*worldnormal*,octshadingnormal,octsmoothnormal"},
      {normal, "nn,bumpnormals,ng,ngn,octgeonormal,sh_normal"},
      {normal, "vraynormals,vraybumpnormals", Convention::vray_normals},
      {normal, "n_camera,normal_camera,ncam", Convention::view_normals},

      {id, "indexob,object index,id,objectid,object_id,object id,objid,octobjid,op_id,element,renderid,vrayobjectid"},
      {id, "vrayrenderid,rawid,instanceid,index,shape_index,indexma,material index,materialid,octmatid"},

      {albedo, "albedo,diffcol,diffuse color,diffuse_albedo,basecolor,base_color,diffusefilter,diffuse filter,*unlit*"},
      {albedo, "diffuse", Convention::usual, "vrayInfo/"},  // Elsewhere it is lighting.
      {albedo, "denoising albedo,denoise_albedo"},

      {position, "p,position,pworld,__pworld,p_world,*worldposition*"},

      {decoy,
       "mist,denoising depth,denoising normal,*crypto*,*tangent*,*facingratio*,vector,uv,forward,backward,*motion*"},
  };
  return table;
}

std::string_view name_of(PassKind kind) {
  constexpr std::string_view names[] = {"beauty", "depth", "normal", "id", "albedo", "position", "decoy"};
  return names[static_cast<int>(kind)];
}

}  // namespace limn
