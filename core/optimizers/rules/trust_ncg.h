#pragma once

#include "core/optimizers/rules/second_order.h"

namespace lrlab {

/// Steihaug's method: algorithms 4.1 and 7.2 of Nocedal and Wright's "Numerical Optimization".
struct TrustNcg {
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "trust_ncg",
             .label = "Trust Newton-CG",
             .help = "Newton's step within a radius that it adapts by itself. It wants large batches.",
             .fields = optimizerFields(
                 {numberField("initial_radius", "First radius", "Δ at the first step.", 0.5,
                              Bounds::above(0)),
                  numberField("max_radius", "Radius limit", "Δ never grows past this.", 1000,
                              Bounds::above(0)),
                  numberField("eta", "Accept above",
                              "η is the share of the predicted fall that a step must achieve.", 0.15,
                              {.low = 0, .high = 0.25, .highExcluded = true}),
                  numberField("gtol", "Flat below", "Stays put when the gradient's norm is below this.",
                              1e-5),
                  wholeField("max_iter", "Iterations", "The most conjugate-gradient iterations in a step.",
                             20.0, Bounds::between(1, 10'000))}),
             .check = check},
            {.rule = {"p ← argmin g·p + ½·p·H·p", "within ‖p‖ ≤ Δ", "w ← w + p, if the loss falls",
                      "by η of the prediction"},
             .reach = Reach::WholeModel,
             .cost = 20}};
        return kind;
    }

private:
    static void check(const Spec& options) {
        checkSecondOrder(options);
        if (options.number("initial_radius") > options.number("max_radius")) {
            throw InputError("initial_radius",
                             cat("expected at most max_radius, ", options.number("max_radius"), ", got ",
                                 options.number("initial_radius")));
        }
    }
};

} // namespace lrlab
