#pragma once

#include "core/formula/derivatives.h"
#include "core/models/model_kind.h"

#include <array>
#include <memory>

namespace lrlab {

/// A built-in function of x and y.
struct SurfaceFunction {
    const char* name;
    const char* label;
    const char* help;
    /// It may use the bowl's condition number `k`, and the cosine `c` and sine `s` of its angle.
    const char* formula;
    Vector2 start;
    /// The part that is worth seeing.
    Region view;
    std::vector<Vector2> minima;
};

const std::vector<SurfaceFunction>& surfaceFunctions();
/// Null when there is none.
const SurfaceFunction* functionNamed(std::string_view name);
const ModelKind& surfaceKind();

inline bool isSurface(const std::optional<Spec>& model) { return model && &model->kind() == &surfaceKind(); }

/// The model on a built-in function, from that function's own start. With null, it is on a formula that gives
/// what it has now.
Spec withFunction(const Spec& model, const SurfaceFunction* function);

/// A model of kind `surface`, ready to be evaluated.
class Surface {
public:
    /// The spec must have been checked.
    explicit Surface(const Spec& model);

    /// Null for the user's formula.
    const SurfaceFunction* function() const { return function_; }
    bool isBowl() const { return function_ == &surfaceFunctions().front(); }
    Vector2 start() const { return start_; }
    /// The function's own, widened to hold the start.
    Region view() const;
    /// Where a sound path may go: the view, or far beyond for a formula, whose minimum could be anywhere.
    Region reach() const { return view().scaled(function_ ? 1 : 50, view().middle()); }

    double valueAt(Vector2 at) const { return expression_->evaluate(variablesAt(at)); }
    /// A derivative that is not finite, as at a cusp, counts as 0. `noise` tilts the surface
    /// about `origin`, so that a line search finds losses that agree with the gradient.
    Jet jetAt(Vector2 at, Vector2 origin = {}, Vector2 noise = {}) const;
    /// What is added to a step's gradient: the mean of `batches` draws, which depends on seed and step alone.
    Vector2 noiseAt(std::int64_t seed, Step step, std::int64_t batches) const;

private:
    std::array<double, 5> variablesAt(Vector2 at) const { return {at.x, at.y, condition_, turn_.x, turn_.y}; }

    const SurfaceFunction* function_ = nullptr;
    std::shared_ptr<const Expression> expression_;
    Vector2 start_;
    double noise_;
    double condition_;
    Vector2 turn_;
};

} // namespace lrlab
