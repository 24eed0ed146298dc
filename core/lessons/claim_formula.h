#pragma once

#include "core/formula/expression.h"
#include "core/lessons/lesson.h"
#include "core/lessons/measures.h"

namespace lrlab {

/// What stands between brackets in a claim, such as `Adam, lr=0.1: loss 50`.
struct Term {
    std::string text;
    Project project;
    const Measure* measure = nullptr;
    Numbers arguments;
};

struct ClaimFormula {
    /// Its variables are the terms.
    Expression expression;
    std::vector<Term> terms;
};

/// Terms name the scene's racers and runs. Throws an InputError.
ClaimFormula parseClaimFormula(const std::string& text, const Scene& scene);

} // namespace lrlab
