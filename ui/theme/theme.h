#pragma once

#include <QColor>

#include <array>
#include <cstdint>
#include <functional>

class QObject;

namespace lrlab::ui {

struct Colors {
    QColor window, surface, text, muted, border, grid;
    QColor accent, onAccent, good, warning, danger;
    /// For runs and racers. They and the accent stay apart for people with any of the three dichromacies.
    std::array<QColor, 8> runs;
};

enum class Theme : std::uint8_t { System, Light, Dark };

/// Restyles the whole application. Widgets then get a `PaletteChange` event.
void applyTheme(Theme theme);
const Colors& colors();

/// Enlarges all type, for a lecture hall; 1 is the usual size. Widgets then get a `StyleChange` event.
void setTypeScale(double scale);
double typeScale();
/// Calls `fit` now, and after each change of that scale for as long as `owner` lives.
void followTypeScale(QObject* owner, const std::function<void()>& fit);
/// What plots multiply their pens by. Lines grow more than type, since they fade first at a distance.
double lineScale();

/// The choice that is kept in the user's settings.
Theme savedTheme();
void saveTheme(Theme theme);

/// From the first of `count` groups to the last, so that depth can be read from the colour.
QColor groupColor(std::size_t index, std::size_t count);

QColor withAlpha(QColor color, double alpha);
/// `share` of the way from `from` to `to`.
QColor blend(const QColor& from, const QColor& to, double share);

} // namespace lrlab::ui
