#include "core/io/general_route.h"

#include "core/base/threads.h"
#include "system/module.h"

namespace limn::io {

const GeneralRoute& general_route() {
  static const GeneralRoute* const route = system::load_module<decltype(limn_general_route)>(
      "limn_oiio", "limn_general_route", "OpenImageIO")(thread_count());
  return *route;
}

}  // namespace limn::io
