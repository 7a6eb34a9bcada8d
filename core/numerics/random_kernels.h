#ifndef CONESCOPE_CORE_NUMERICS_RANDOM_KERNELS_H_
#define CONESCOPE_CORE_NUMERICS_RANDOM_KERNELS_H_

#include <array>

namespace conescope {

using NormalBlock = std::array<float, 128>;

// Replaces independent uniforms on (0, 1) by independent standard normals (Box and Muller, 1958).
void UniformsToNormals(NormalBlock& block);

}  // namespace conescope

#endif  // CONESCOPE_CORE_NUMERICS_RANDOM_KERNELS_H_
