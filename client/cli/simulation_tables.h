#ifndef CONESCOPE_CLIENT_CLI_SIMULATION_TABLES_H_
#define CONESCOPE_CLIENT_CLI_SIMULATION_TABLES_H_

#include <vector>

#include "core/simulation/summary.h"

// What `conescope simulate` prints.

namespace conescope {

// The median error of each condition at each checkpoint.
void PrintErrorsByTrials(const std::vector<Outcome>& outcomes);

// The median error of each condition at its end: of the fundamentals, and of each parameter.
void PrintFinalErrors(const std::vector<Outcome>& outcomes);

// How often 90 % intervals held the truth, and how often the model was said to misfit.
void PrintCoverage(const Outcome& outcome);

// For PlanningConditions(): how well each parameter can be known, the saving over the paper, and
// whether trials or calibration set the limit.
void PrintAdvice(const std::vector<Outcome>& outcomes);

}  // namespace conescope

#endif  // CONESCOPE_CLIENT_CLI_SIMULATION_TABLES_H_
