#include "ui/schedule/good_range.h"

#include "core/project/edits.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// What the group has for each unit of the variable; 0 when the variable is none of its channel's.
double shareOf(const std::string& variable, const Plan& plan, std::size_t group, Channel channel) {
    if (channel != Channel::Lr || variable != "lr") {
        return variable == (channel == Channel::Lr ? "lr/" + plan.groups[group].name : channelName(channel))
                   ? 1
                   : 0;
    }
    const double peak = designPeak(plan);
    return peak > 0 && plan.groups[group].thawsAt != never ? plan.peakRate(group) / peak : 0;
}

} // namespace

void paintGoodRange(QPainter& painter, const QCPAxisRect* lane, const Document& document, const Lab& lab,
                    Channel channel) {
    const std::optional<Finding>& finding = lab.searches().finding();
    if (!finding || !finding->suggestion.peak || !finding->speaksFor(document.plan())) {
        return;
    }
    const double share = shareOf(finding->variable, document.plan(), document.selectedGroup(), channel);
    if (share == 0) {
        return;
    }
    const double low = share * finding->suggestion.low;
    const double high = share * finding->suggestion.high;
    QRectF band = lane->rect();
    band.setTop(pixelOf(lane, 0, high).y());
    band.setBottom(pixelOf(lane, 0, low).y());
    painter.fillRect(band, withAlpha(colors().good, 0.12));
    const int digits = channel == Channel::Lr ? 2 : 4;
    const Plan& plan = document.plan();
    const QString what =
        channel != Channel::Lr ? QObject::tr("good")
        : plan.groups.size() > 1
            ? QObject::tr("good peaks for %1").arg(qt(plan.groups[document.selectedGroup()].name))
            : QObject::tr("good peaks");
    const QString text =
        QObject::tr("%1: %2 to %3").arg(what, qt(brief(low, digits)), qt(brief(high, digits)));
    // In a narrow lane it would lie across the curve's peak.
    if (2 * QFontMetrics(smallFont()).horizontalAdvance(text) > band.width()) {
        return;
    }
    const QCPRange shown = valueAxis(lane)->range();
    drawTag(painter, lane->rect(), {band.right(), band.top()}, Qt::AlignLeft | Qt::AlignBottom,
            text + (low > shown.upper ? " ↑" : "") + (high < shown.lower ? " ↓" : ""), colors().good);
}

} // namespace lrlab::ui
