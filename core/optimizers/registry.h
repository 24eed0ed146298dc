#pragma once

#include "core/optimizers/rules/adadelta.h"
#include "core/optimizers/rules/adagrad.h"
#include "core/optimizers/rules/adagrad_da.h"
#include "core/optimizers/rules/adam.h"
#include "core/optimizers/rules/adamax.h"
#include "core/optimizers/rules/ftrl.h"
#include "core/optimizers/rules/lbfgs.h"
#include "core/optimizers/rules/lion.h"
#include "core/optimizers/rules/muon.h"
#include "core/optimizers/rules/nadam.h"
#include "core/optimizers/rules/proximal.h"
#include "core/optimizers/rules/radam.h"
#include "core/optimizers/rules/rmsprop.h"
#include "core/optimizers/rules/sgd.h"
#include "core/optimizers/rules/trust_ncg.h"

namespace lrlab {

template <class... Rules> struct RuleList {};

/// Every optimizer, in the order in which forms offer them.
using AllOptimizers = RuleList<Sgd, Adam, AdamW, Adamax, NAdam, RAdam, RmsProp, Adagrad, Adadelta, Lion, Muon,
                               Ftrl, AdagradDa, ProximalSgd, ProximalAdagrad, Lbfgs, TrustNcg>;

/// Calls `visit.operator()<Rule>()` for every optimizer.
template <class Visit> void forEachOptimizer(Visit visit) {
    [&]<class... Rules>(RuleList<Rules...>) { (visit.template operator()<Rules>(), ...); }(AllOptimizers());
}

/// Calls `visit.operator()<Rule>()` for the optimizer's own rule, if that is element-wise.
template <class Visit> void forElementWiseRule(const Spec& options, Visit visit) {
    forEachOptimizer([&]<class Rule>() {
        if constexpr (requires(const Rule rule) { rule.slots(); }) {
            if (&Rule::kind() == &options.kind()) {
                visit.template operator()<Rule>();
            }
        }
    });
}

} // namespace lrlab
