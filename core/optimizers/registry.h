#pragma once

#include "core/optimizers/rules/adadelta.h"
#include "core/optimizers/rules/adafactor.h"
#include "core/optimizers/rules/adagrad.h"
#include "core/optimizers/rules/adagrad_da.h"
#include "core/optimizers/rules/adam.h"
#include "core/optimizers/rules/adamax.h"
#include "core/optimizers/rules/ademamix.h"
#include "core/optimizers/rules/cautious.h"
#include "core/optimizers/rules/ftrl.h"
#include "core/optimizers/rules/lamb.h"
#include "core/optimizers/rules/lbfgs.h"
#include "core/optimizers/rules/lion.h"
#include "core/optimizers/rules/muon.h"
#include "core/optimizers/rules/nadam.h"
#include "core/optimizers/rules/prodigy.h"
#include "core/optimizers/rules/proximal.h"
#include "core/optimizers/rules/radam.h"
#include "core/optimizers/rules/rmsprop.h"
#include "core/optimizers/rules/schedule_free.h"
#include "core/optimizers/rules/sgd.h"
#include "core/optimizers/rules/soap.h"
#include "core/optimizers/rules/trust_ncg.h"

namespace lrlab {

template <class... Rules> struct RuleList {};

/// Every optimizer, in the order in which forms offer them.
using AllOptimizers = RuleList<Sgd, Adam, AdamW, ScheduleFreeAdamW, ScheduleFreeSgd, Prodigy, Muon, Soap,
                               Lion, AdEMAMix, Lamb, Adafactor, Adamax, NAdam, RAdam, RmsProp, Adagrad,
                               Adadelta, Ftrl, AdagradDa, ProximalSgd, ProximalAdagrad, Lbfgs, TrustNcg>;

/// Calls `visit.operator()<Rule>()` for every optimizer.
template <class Visit> void forEachOptimizer(Visit visit) {
    [&]<class... Rules>(RuleList<Rules...>) { (visit.template operator()<Rules>(), ...); }(AllOptimizers());
}

/// Calls `visit.operator()<Rule>()` for the optimizer's own rule, unless that is a second-order method.
template <class Visit> void forRuleOf(const Spec& options, Visit visit) {
    forEachOptimizer([&]<class Rule>() {
        if (&Rule::kind() != &options.kind()) {
            return;
        }
        if constexpr (requires { Rule::mayBeCautious; }) {
            if (isCautious(options)) {
                return visit.template operator()<Cautious<Rule>>();
            }
        }
        if constexpr (WeightRule<Rule> || MatrixRule<Rule>) {
            visit.template operator()<Rule>();
        }
    });
}

} // namespace lrlab
