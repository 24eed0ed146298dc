#include "core/models/surface.h"

#include "core/base/input_error.h"
#include "core/base/random.h"

#include <algorithm>

namespace lrlab {
namespace {

constexpr Vector2 formulaStart{-1.5, 2};

const SurfaceFunction* functionOf(const Spec& model) {
    return model.find("formula") ? nullptr : functionNamed(model.text("name"));
}

Vector2 startOf(const Spec& model) {
    if (model.find("start")) {
        return {model.numbers("start")[0], model.numbers("start")[1]};
    }
    return functionOf(model) ? functionOf(model)->start : formulaStart;
}

std::shared_ptr<const Expression> expressionOf(const Spec& model) {
    static const auto builtIn = [] {
        std::map<const SurfaceFunction*, std::shared_ptr<const Expression>> all;
        for (const SurfaceFunction& function : surfaceFunctions()) {
            all[&function] =
                std::make_shared<Expression>(parseFormula(function.formula, {"x", "y", "k", "c", "s"}));
        }
        return all;
    }();
    if (const SurfaceFunction* function = functionOf(model)) {
        return builtIn.at(function);
    }
    return std::make_shared<Expression>(
        under("formula", [&] { return parseFormula(model.text("formula"), {"x", "y"}); }));
}

void checkSurface(const Spec& model) {
    if (model.given().contains("name") && model.find("formula")) {
        throw InputError("formula", "give a name or a formula, not both");
    }
    const Surface surface(model);
    for (const char* field : {"condition", "angle"}) {
        if (model.given().contains(field) && !surface.isBowl()) {
            throw InputError(field, R"(only the bowl has this; give "name": "bowl", or remove it)");
        }
    }
}

ModelLayout surfaceLayout(const Spec& model, const DataInfo&) {
    const Vector2 start = startOf(model);
    return {.parameters = {{"x", {1}, start.x}, {"y", {1}, start.y}}, .doublePrecision = true};
}

std::vector<Field> surfaceFields() {
    Strings names;
    for (const SurfaceFunction& function : surfaceFunctions()) {
        names.emplace_back(function.name);
    }
    return {{.name = "name",
             .label = "Function",
             .help = "The loss, as a function of x and y.",
             .type = FieldType::Choice,
             .fallback = std::string("rosenbrock"),
             .choices = names},
            {.name = "formula",
             .label = "Formula",
             .help = "The loss in x and y, such as x^2 + 3*sin(y).",
             .type = FieldType::Text},
            {.name = "condition",
             .label = "Condition",
             .help = "How many times as curved the bowl is across as along. Along, its curvature is 1.",
             .fallback = 10.0,
             .bounds = Bounds::between(1, 1e12)},
            {.name = "angle",
             .label = "Angle",
             .help = "Turns the bowl's floor away from the x axis, in degrees.",
             .fallback = 0.0,
             .bounds = Bounds::between(-360, 360)},
            {.name = "start",
             .label = "Start",
             .help = "The first x and y.",
             .type = FieldType::Numbers,
             .fewestItems = 2,
             .mostItems = 2},
            {.name = "noise",
             .label = "Noise",
             .help = "Stands in for small batches: the deviation of a normal draw that is added to each "
                     "step's gradient. The seed decides the draws.",
             .fallback = 0.0,
             .bounds = Bounds::atLeast(0)},
            weightsField()};
}

} // namespace

const std::vector<SurfaceFunction>& surfaceFunctions() {
    static const std::vector<SurfaceFunction> all{
        {"bowl",
         "Bowl",
         "½(x² + κ·y²). A high condition number κ makes it a ravine.",
         "((c*x + s*y)^2 + k*(c*y - s*x)^2)/2",
         {-4, 1.5},
         {{-5, -2.2}, {5, 2.2}},
         {{0, 0}}},
        {"rosenbrock",
         "Rosenbrock",
         "(1 − x)² + 100(y − x²)²: a narrow valley that bends.",
         "(x - 1)^2 + 100*(y - x^2)^2",
         {-1.5, 2},
         {{-2, -0.7}, {2, 2.6}},
         {{1, 1}}},
        {"beale",
         "Beale",
         "Steep walls around flat valleys, one of which leads to the minimum.",
         "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
         {1.2, 1.4},
         {{-3, -1.6}, {4, 2}},
         {{3, 0.5}}},
        {"himmelblau",
         "Himmelblau",
         "(x² + y − 11)² + (x + y² − 7)²: four minima, all as low.",
         "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
         {-0.5, -0.5},
         {{-5, -4.3}, {5, 4.3}},
         {{3, 2}, {-2.805118, 3.131312}, {-3.77931, -3.283186}, {3.584428, -1.848126}}},
        {"rastrigin",
         "Rastrigin",
         "A bowl full of dents, each a local minimum.",
         "20 + x^2 - 10*cos(2*pi*x) + y^2 - 10*cos(2*pi*y)",
         {-3.4, 1.6},
         {{-4.2, -2.2}, {4.2, 2.2}},
         {{0, 0}}},
        {"saddle",
         "Saddle",
         "x²/2 + (y² − 4)²/16: at the origin it is flat, and no minimum.",
         "x^2/2 + (y^2 - 4)^2/16",
         {-3.5, 0.001},
         {{-4.2, -2.8}, {4.2, 2.8}},
         {{0, 2}, {0, -2}}},
        {"plateau",
         "Plateau",
         "A pit in a plain that hardly slopes.",
         "1 - exp(-x^2 - 2*y^2) + (x^2 + y^2)/1000",
         {-3.5, 1.2},
         {{-4.2, -2}, {4.2, 2}},
         {{0, 0}}}};
    return all;
}

const SurfaceFunction* functionNamed(std::string_view name) {
    const auto found = std::ranges::find(surfaceFunctions(), name, &SurfaceFunction::name);
    return found == surfaceFunctions().end() ? nullptr : &*found;
}

const ModelKind& surfaceKind() {
    static const ModelKind kind{{.name = "surface",
                                 .label = "Surface",
                                 .help = "A function of two parameters, x and y. It takes no data.",
                                 .fields = surfaceFields(),
                                 .check = checkSurface},
                                false,
                                surfaceLayout};
    return kind;
}

Spec withFunction(const Spec& model, const SurfaceFunction* function) {
    const SurfaceFunction* old = functionOf(model);
    if (old == function) {
        return model;
    }
    Spec::Values values;
    if (model.given().contains("noise")) {
        values["noise"] = model.number("noise");
    }
    if (function) {
        values["name"] = std::string(function->name);
    } else {
        const bool bowl = old == &surfaceFunctions().front();
        values["formula"] = bowl ? cat("(x^2 + ", model.number("condition"), "*y^2)/2") : old->formula;
        values["start"] = Numbers{startOf(model).x, startOf(model).y};
    }
    return Spec(surfaceKind(), std::move(values));
}

Surface::Surface(const Spec& model)
    : function_(functionOf(model)), expression_(expressionOf(model)), start_(startOf(model)),
      noise_(model.number("noise")), condition_(model.number("condition")) {
    const double angle = model.number("angle") * std::numbers::pi / 180;
    turn_ = {std::cos(angle), std::sin(angle)};
}

Region Surface::view() const {
    Region view = function_ ? function_->view : Region{{-2, -2}, {2, 2}};
    for (const std::size_t axis : {0, 1}) {
        const double start = std::clamp(start_[axis], -1e100, 1e100);
        const double room = 0.1 * std::max(view.size()[axis] / 2, std::abs(start));
        view.low[axis] = std::min(view.low[axis], start - room);
        view.high[axis] = std::max(view.high[axis], start + room);
    }
    return view;
}

Jet Surface::jetAt(Vector2 at, Vector2 origin, Vector2 noise) const {
    Jet jet = differentiate(*expression_, variablesAt(at));
    for (double* slope : {&jet.gradient.x, &jet.gradient.y, &jet.xx, &jet.xy, &jet.yy}) {
        *slope = std::isfinite(*slope) ? *slope : 0;
    }
    if (noise != Vector2()) {
        jet.value += noise.dot(at.sub(origin));
        jet.gradient.add_(noise);
    }
    return jet;
}

Vector2 Surface::noiseAt(std::int64_t seed, Step step, std::int64_t batches) const {
    if (noise_ == 0) {
        return {};
    }
    Random random(static_cast<std::uint64_t>(seed), "gradient noise", static_cast<std::uint64_t>(step));
    return Vector2{random.normal(), random.normal()}.mul(noise_ / std::sqrt(static_cast<double>(batches)));
}

} // namespace lrlab
