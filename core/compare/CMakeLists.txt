limn_room(core/compare USES core/run kernels/metrics LIBRARIES Imath::Imath PkgConfig::deflate TBB::tbb)
