# The conda package; docs/install.md says how to build it. tools/libraries.sh reads the `host` list too, one package
# to a line, so a library that is added there serves the package and the conda route alike.
package:
  name: limn
  version: 1.2.0

source:
  path: ../..

build:
  script:
    - cmake -B build-package -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DBUILD_TESTING=OFF -DLIMN_SHADERS=ON
    - cmake --build build-package --parallel "$CPU_COUNT"
    - cmake --install build-package --strip

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake
    - gzip
    - ninja
    - pkg-config
  host:
    - cli11
    - cpp-httplib
    - eigen
    - fmt
    - font-ttf-dejavu-sans-mono
    - glslang <17  # Later versions are to lose their HLSL front end.
    - imath
    - lcms2
    - libdeflate
    - libexif
    - libhwy
    - libjpeg-turbo
    - libopencolorio >=2.5
    - libpng
    - libtiff
    - libvulkan-headers
    - mesa-lavapipe
    - nlohmann_json
    - openexr
    - openimageio
    - spirv-headers
    - spirv-tools
    - tbb-devel
    - tomlplusplus
    - zlib
  run:  # Beside the libraries, which name themselves.
    - font-ttf-dejavu-sans-mono  # It holds DejaVu Sans too.

about:
  summary: Rim light, glow, lines, blur and glass for rendered frames
