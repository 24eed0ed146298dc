#include "ui/landscape/step_text.h"

#include "ui/base/qt_text.h"
#include "ui/landscape/step_arrows.h"
#include "ui/theme/theme.h"

#include <QObject>
#include <QRegularExpression>

namespace lrlab::ui {
namespace {

QString number(double value) { return qt(workedNumber(value)); }

QString pair(Vector2 vector) { return QString("(%1, %2)").arg(number(vector.x), number(vector.y)); }

class Sheet {
public:
    void addRule(const QString& rule) {
        html_ += QString("<tr><td colspan=2 style='padding-top:7px'><b>%1</b></td></tr>").arg(raised(rule));
    }
    void add(const QString& label, const QString& text) {
        html_ += QString("<tr><td style='color:%1; padding-right:6px; white-space:nowrap'>%2</td><td "
                         "width=100%>%3</td></tr>")
                     .arg(colors().muted.name(), label, raised(text));
    }
    void addNote(const QString& text) {
        html_ += QString("<tr><td colspan=2 style='color:%1; padding-top:7px'>%2</td></tr>")
                     .arg(colors().muted.name(), text.toHtmlEscaped());
    }
    QString html() const { return "<table cellspacing=0>" + html_ + "</table>"; }

private:
    static QString raised(const QString& text) {
        static const QRegularExpression power(R"(\^(?:\((−?)\(?([^()]+)\)?\)(?= /)|([\w.+]+)))");
        // A number with its exponent must not be broken at the hyphen.
        return text.toHtmlEscaped().replace(power, R"(<sup>\1\2\3</sup>)").replace("e-", "e‑");
    }

    QString html_;
};

void addLines(Sheet& sheet, const StepAnatomy& step) {
    const auto& [ofX, ofY] = step.axes;
    const bool alike = std::ranges::equal(ofX.lines, ofY.lines, {}, &WorkedLine::rule, &WorkedLine::rule);
    const auto addNumbers = [&](std::size_t axis, std::size_t line) {
        const WorkedLine& worked = step.axes.at(axis).lines[line];
        sheet.add(axis == 0 ? "x" : "y", qt(worked.numbers) + " =\u00a0" + number(worked.result));
    };
    for (std::size_t axis = 0; axis < (alike ? 1 : 2); ++axis) {
        for (std::size_t line = 0; line < step.axes.at(axis).lines.size(); ++line) {
            sheet.addRule(qt(step.axes.at(axis).lines[line].rule));
            addNumbers(axis, line);
            if (alike) {
                addNumbers(1, line);
            }
        }
    }
    if (ofX.lines.empty() || ofY.lines.empty()) {
        sheet.addNote(
            alike ? QObject::tr("No update is due at this step.")
                  : QObject::tr("%1 is not updated at this step.").arg(ofX.lines.empty() ? "x" : "y"));
    }
    if (const auto rates = unevenScaling(step)) {
        sheet.addNote(QObject::tr("For the same gradient, %1 moves %2 times as far as %3.")
                          .arg(rates->x > rates->y ? "x" : "y",
                               number(std::max(rates->x / rates->y, rates->y / rates->x)),
                               rates->x > rates->y ? "y" : "x"));
    }
}

void addTrustRegion(Sheet& sheet, const StepAnatomy& step) {
    const StepNotes<Vector2>& notes = *step.notes;
    sheet.addRule("p ← argmin g·p + ½·p·H·p, ‖p‖ ≤ Δ");
    sheet.add("Δ", number(notes.radius));
    sheet.add("p", pair(notes.moves.front()) + ", ‖p‖ = " + number(notes.moves.front().length()));
    sheet.addRule(QObject::tr("ρ ← real fall / predicted fall"));
    sheet.add("ρ", number(-notes.actual) + " / " + number(-notes.predicted) + " = " +
                       number(notes.actual / notes.predicted));
    sheet.addRule(QObject::tr("w ← w + p, if ρ > η"));
    sheet.add("w", notes.accepted ? pair(step.to) : QObject::tr("stays: the step is refused"));
    if (notes.nextRadius != notes.radius) {
        sheet.addNote((notes.nextRadius > notes.radius
                           ? QObject::tr("The prediction was good at the edge, so Δ grows to %1.")
                           : QObject::tr("The prediction was poor, so Δ shrinks to %1."))
                          .arg(number(notes.nextRadius)));
    }
}

void addIterations(Sheet& sheet, const StepAnatomy& step) {
    sheet.addRule(QObject::tr("w ← w − lr·H·g, repeatedly"));
    Vector2 reached = step.from;
    for (int i = 0; const Vector2 move : step.notes->moves) {
        const QString before = pair(reached);
        reached.add_(move);
        ++i;
        if (i <= 20 || i == std::ssize(step.notes->moves)) {
            sheet.add(QString::number(i), before + " + " + pair(move) + " =\u00a0" + pair(reached));
        }
    }
    sheet.addNote(QObject::tr("H estimates the inverse Hessian from earlier changes of w and g."));
}

} // namespace

QString stepText(const Track& track, const StepAnatomy* anatomy) {
    Sheet sheet;
    if (!anatomy) {
        const Path& path = *track.path;
        sheet.add("w", pair(path.points.back()));
        sheet.add(QObject::tr("loss"), number(path.loss.back()));
        sheet.addNote(
            path.steps() < track.plan->timeline.steps && !path.diverged()
                ? QObject::tr("Only the first %1 steps are drawn.").arg(qt(grouped(path.steps())))
                : QObject::tr("This is the end. Play or scrub to see a step's arrows and numbers."));
        return sheet.html();
    }
    sheet.add("w", pair(anatomy->from));
    sheet.add("g", pair(anatomy->gradient));
    if (!anatomy->notes) {
        addLines(sheet, *anatomy);
    } else if (anatomy->notes->moves.empty()) {
        sheet.addNote(QObject::tr("The gradient is all but 0, so it stays put."));
    } else if (anatomy->notes->radius > 0) {
        addTrustRegion(sheet, *anatomy);
    } else {
        addIterations(sheet, *anatomy);
    }
    return sheet.html();
}

} // namespace lrlab::ui
