// Written by tools/fit_oddity.py.

#ifndef CONESCOPE_CORE_COLOR_ODDITY_TABLE_H_
#define CONESCOPE_CORE_COLOR_ODDITY_TABLE_H_

#include <array>

namespace conescope {

inline constexpr float kOddityKnee = 12.0F;
// For each feature, the degree of its polynomial, whose coefficients follow with rising powers.
inline constexpr std::array kOddityDegrees = {6, 3, 3, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1};
inline constexpr std::array kOddityCoefficients = {
    3.376967e-02F,  5.867601e-02F,  -5.446146e-03F, 6.569502e-02F,  -1.811713e-01F, 2.401745e-01F,
    -1.265634e-01F, 2.258986e-02F,  -3.210897e-03F, 6.561846e-03F,  -2.427815e-02F, -7.828847e-03F,
    -9.461838e-03F, 8.865477e-03F,  4.589774e-02F,  3.673010e-03F,  -2.269037e-03F, -5.599119e-03F,
    6.666395e-03F,  1.723690e-02F,  -7.166643e-02F, 5.178788e-03F,  -4.489463e-03F, -1.602551e-04F,
    -7.102291e-03F, 2.676567e-02F,  -7.899532e-03F, -2.964308e-02F, 6.871715e-02F,  -7.433546e-03F,
    1.722267e-03F,  -3.036288e-03F, 3.219300e-03F,  -9.712020e-03F, -1.346593e-02F, 1.621651e-02F,
    6.079833e-03F,  -6.115063e-03F, 5.974863e-02F,  -1.203957e-01F, 1.104550e-03F,  5.146761e-04F,
    2.688300e-03F,  -3.279517e-03F, 1.179456e-04F,  1.050556e-02F,  -4.075392e-02F, 8.808988e-02F};

}  // namespace conescope

#endif  // CONESCOPE_CORE_COLOR_ODDITY_TABLE_H_
