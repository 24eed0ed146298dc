#include "ui/map/axis_form.h"

#include "core/base/input_error.h"
#include "core/schema/field_text.h"
#include "ui/widgets/variable_choices.h"

#include <QLabel>

namespace lrlab::ui {
namespace {

using Text = const std::string&;

constexpr double mostCellsAlong = 41;

} // namespace

AxisForm::AxisForm(const Document& document, const Searches& searches, QString id, QString label,
                   Strings preferred, bool isOptional)
    : Form(QBoxLayout::LeftToRight), document_(document), searches_(searches), id_(std::move(id)),
      label_(std::move(label)), preferred_(std::move(preferred)), isOptional_(isOptional) {
    refresh();
}

void AxisForm::switchOff() {
    isOff_ = true;
    refresh();
}

std::optional<MapAxis> AxisForm::axis() const {
    const std::optional<Variable> variable = variableNamed(document_.plan(), range_.variable);
    if (!variable || isOff_) {
        return std::nullopt;
    }
    const auto [low, high] = std::minmax(range_.first, range_.last);
    MapAxis axis{*variable, range_.spacing, valuesToTry(*variable, range_.spacing, low, high, range_.count)};
    axis.tidy();
    return axis;
}

void AxisForm::setAxis(const MapAxis& axis) {
    isOff_ = false;
    range_ = {axis.variable.name, axis.spacing, axis.values.front(), axis.values.back(), range_.count};
    // Whole values may have merged, and the count that gave them gives them again.
    if (const auto own = this->axis(); !own || own->values != axis.values) {
        range_.count = std::ssize(axis.values);
    }
    chosen_ = true;
    refresh();
}

AxisForm::Range AxisForm::usualRange(const Variable& variable) const {
    Range range{variable.name, variable.spacing, variable.low, variable.high, range_.count};
    const std::optional<Finding>& finding = searches_.finding();
    if (finding && finding->variable == variable.name && finding->suggestion.peak > 0.0 &&
        variable.spacing == Spacing::Log && finding->speaksFor(document_.plan())) {
        const Suggestion& found = finding->suggestion;
        const double reach =
            std::clamp(3 * std::max(found.high / *found.peak, *found.peak / found.low), 10.0, 100.0);
        range.first = roundToDigits(*found.peak / reach, 2);
        range.last = roundToDigits(*found.peak * reach, 2);
    }
    return range;
}

FormRow AxisForm::row(const char* id, const QString& label, const QString& help, const QString& value,
                      const std::function<void(Range&, const Variable&, const std::string&)>& set) {
    return {.id = id_ + '.' + id,
            .label = label,
            .help = help,
            .value = value,
            .enabled = !isOff_,
            .commit = [this, set](const QString& text) {
                Range changed = range_;
                set(changed, findVariable(document_.plan(), range_.variable), text.toStdString());
                if (const Bounds bounds = spacingBounds(changed.spacing);
                    !bounds.holds(changed.first) || !bounds.holds(changed.last)) {
                    throw InputError("", changed.spacing == Spacing::Log
                                             ? "a log scale needs both ends above 0"
                                             : "this scale needs both ends below 1");
                }
                range_ = changed;
                chosen_ = true;
                refresh();
                emit edited();
            }};
}

void AxisForm::refresh() {
    const Plan& plan = document_.plan();
    if (!chosen_ || !variableNamed(plan, range_.variable)) {
        for (const std::string& name : preferred_) {
            if (const std::optional<Variable> variable = variableNamed(plan, name)) {
                range_ = usualRange(*variable);
                break;
            }
        }
    }
    std::vector rows{
        row("variable", label_,
            tr("The setting that changes along this axis. Momentum and β₂ become constants; rates and decay "
               "keep their shape."),
            qt(range_.variable),
            [this](Range& range, const Variable&, Text name) {
                range = usualRange(findVariable(document_.plan(), name));
            }),
        row("first", tr("From"), tr("Its value in the first cell."), qt(brief(range_.first, 12)),
            [this](Range& range, const Variable& variable, Text text) {
                range.first = typedValue(variable, document_.plan(), text);
            }),
        row("last", tr("To"), tr("Its value in the last cell."), qt(brief(range_.last, 12)),
            [this](Range& range, const Variable& variable, Text text) {
                range.last = typedValue(variable, document_.plan(), text);
            }),
        row("count", tr("Cells"), tr("How many values to try."), QString::number(range_.count),
            [](Range& range, const Variable&, Text text) {
                range.count = std::llround(typedNumber(text, Bounds::between(2, mostCellsAlong)));
            }),
        row("scale", {}, tr("How the values are spread. Near 1 is logarithmic in 1 − x, as suits momentum."),
            QString::number(static_cast<int>(range_.spacing)), [](Range& range, const Variable&, Text index) {
                range.spacing = static_cast<Spacing>(std::stoi(index));
            })};
    rows.front().type = rows.back().type = FormRow::Type::Choice;
    rows.front().choices = variableChoices(plan, [](const Variable&) { return true; });
    rows.front().stretch = 2;
    if (isOptional_) {
        FormRow& variable = rows.front();
        variable.choices.prepend({"", tr("Nothing"), tr("The map has one axis")});
        variable.value = isOff_ ? QString() : variable.value;
        variable.enabled = true;
        variable.commit = [this, choose = variable.commit](const QString& name) {
            isOff_ = name.isEmpty();
            choose(isOff_ ? qt(range_.variable) : name);
        };
    }
    rows.back().choices = {{"0", tr("Linear")}, {"1", tr("Log")}, {"2", tr("Near 1")}};
    rows.back().placeholder = tr("Scale");
    setRows(rows);
    // So that the fields of the two axes line up.
    for (QLabel* label : findChildren<QLabel*>()) {
        if (label->text() == label_) {
            label->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Across")) + 1);
        }
    }
}

} // namespace lrlab::ui
