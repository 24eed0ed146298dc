#include "ui/base/short_names.h"

#include <algorithm>

namespace lrlab::ui {
namespace {

/// Null parts are left out.
QString joined(const QStringList& parts) {
    QString text;
    for (const QString& part : parts) {
        const bool afterGap = text.endsWith(u'…');
        text += part.isNull() ? QString(afterGap ? "" : "…") : (text.isEmpty() || afterGap ? "" : ".") + part;
    }
    return text;
}

} // namespace

QString shortenedAmong(const QString& name, const QStringList& all, const QFontMetrics& metrics, int width) {
    if (metrics.horizontalAdvance(name) <= width) {
        return name;
    }
    QList<QStringList> others;
    for (const QString& other : all) {
        if (other != name) {
            others << other.split('.');
        }
    }
    QStringList kept = name.split('.');
    const auto looksLike = [&](const QStringList& other) {
        return std::ranges::equal(
            kept, other, [](const QString& own, const QString& its) { return own.isNull() || own == its; });
    };
    for (qsizetype i = 0; i + 1 < kept.size() && metrics.horizontalAdvance(joined(kept)) > width; ++i) {
        const QString part = std::exchange(kept[i], {});
        if ((!part.isEmpty() && part.back().isDigit()) || std::ranges::any_of(others, looksLike)) {
            kept[i] = part;
        }
    }
    return metrics.elidedText(joined(kept), Qt::ElideMiddle, width);
}

} // namespace lrlab::ui
