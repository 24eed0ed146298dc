#include "ui/schedule/run_legend.h"

#include "ui/lab/run_text.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QPainter>

namespace lrlab::ui {
namespace {

constexpr double sampleWidth = 26;
constexpr double gap = 18;

} // namespace

RunLegend::RunLegend(const Lab& lab, double left, double right) {
    const QFontMetricsF metrics(QApplication::font());
    QPointF next(left, 8);
    // The oldest first, as they were made.
    for (std::size_t i = lab.runs().size(); i-- > 0;) {
        const RunEntry& entry = lab.runs()[i];
        if (!entry.visible) {
            continue;
        }
        const std::size_t seeds = entry.seeds().size();
        const QString name =
            metrics.elidedText(reportedName(lab, entry).simplified() +
                                   (seeds > 1 ? QObject::tr(", %1 seeds").arg(seeds) : QString()),
                               Qt::ElideMiddle, right - left - sampleWidth);
        const QSizeF size(sampleWidth + metrics.horizontalAdvance(name), metrics.height() + 3);
        if (next.x() > left && next.x() + size.width() > right) {
            next = {left, next.y() + size.height()};
        }
        items_.push_back({name, runColor(lab, entry), {next, size}});
        next.rx() += size.width() + gap;
    }
}

int RunLegend::height() const { return items_.empty() ? 0 : qRound(items_.back().place.bottom()) + 2; }

void RunLegend::paint(QPainter& painter) const {
    painter.setFont(QApplication::font());
    for (const auto& [name, color, place] : items_) {
        painter.setPen(QPen(color, 2.5, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(
            QLineF(place.left(), place.center().y(), place.left() + sampleWidth - 8, place.center().y()));
        painter.setPen(colors().text);
        painter.drawText(place.adjusted(sampleWidth, 0, 0, 0), Qt::AlignVCenter | Qt::TextDontClip, name);
    }
}

} // namespace lrlab::ui
