#include "ui/theme/theme.h"

#include "ui/base/resources.h"

#include <QApplication>
#include <QPainter>
#include <QPointer>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>

namespace lrlab::ui {
namespace {

Colors lightColors() {
    return {
        0xf4f5f7, 0xffffff, 0x1f2430,
        0x636b7a, 0xd8dce3, 0xedeff3,
        0x2563eb, 0xffffff, 0x0b8a66,
        0xb45309, 0xd02b2b, {0xf5941a, 0x139159, 0xaa5382, 0x08b6fb, 0x6e3398, 0x75531e, 0xa2a44f, 0x94a9c4}};
}

Colors darkColors() {
    return {
        0x181b21, 0x21252d, 0xe5e8ee,
        0x9aa3b2, 0x3a404c, 0x2b303a,
        0x6aa1ff, 0x0d1526, 0x3ecf9f,
        0xf2b04b, 0xff7b7b, {0xea9920, 0x55f0b0, 0xa4558d, 0xc3f4fe, 0xd5bcff, 0xc59570, 0xeddb6f, 0x96b2bd}};
}

QStringList themeNames() { return {"system", "light", "dark"}; }

Colors& current() {
    static Colors colors = lightColors();
    return colors;
}

double& currentScale() {
    static double scale = 1;
    return scale;
}

using Follower = std::pair<QPointer<QObject>, std::function<void()>>;

std::vector<Follower>& followers() {
    static std::vector<Follower> all;
    return all;
}

/// Fusion, with check boxes that show in both themes.
class FlatStyle : public QProxyStyle {
public:
    FlatStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if (element != PE_IndicatorCheckBox && element != PE_IndicatorItemViewItemCheck) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            return;
        }
        const bool checked = option->state.testFlag(State_On);
        const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(checked ? colors().accent : colors().muted);
        painter->setBrush(checked ? colors().accent : colors().surface);
        painter->drawRoundedRect(box, 3, 3);
        if (checked) {
            const auto at = [&](double x, double y) {
                return box.topLeft() + QPointF(x * box.width(), y * box.height());
            };
            painter->setPen(QPen(colors().onAccent, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter->drawPolyline(QPolygonF{at(0.24, 0.52), at(0.43, 0.71), at(0.77, 0.3)});
        }
        painter->restore();
    }

    /// Qt's own pictures for questions suit nothing else here.
    QIcon standardIcon(StandardPixmap icon, const QStyleOption* option,
                       const QWidget* widget) const override {
        return icon == SP_MessageBoxQuestion || icon == SP_MessageBoxWarning ||
                       icon == SP_MessageBoxInformation
                   ? QIcon()
                   : QProxyStyle::standardIcon(icon, option, widget);
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        const bool grows =
            metric == PM_IndicatorWidth || metric == PM_IndicatorHeight || metric == PM_SmallIconSize;
        return qRound(QProxyStyle::pixelMetric(metric, option, widget) * (grows ? typeScale() : 1));
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, result);
    }
};

QPalette paletteOf(const Colors& c) {
    QPalette palette(c.surface, c.window);
    palette.setColor(QPalette::Base, c.surface);
    palette.setColor(QPalette::AlternateBase, c.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, c.text);
        palette.setColor(QPalette::Disabled, role, blend(c.muted, c.window, 0.35));
    }
    palette.setColor(QPalette::PlaceholderText, c.muted);
    palette.setColor(QPalette::Highlight, c.accent);
    palette.setColor(QPalette::HighlightedText, c.onAccent);
    palette.setColor(QPalette::Link, c.accent);
    return palette;
}

QString styleSheetOf(const Colors& c) {
    QString sheet = QString::fromStdString(bytesOf(":/style.qss"));
    using Token = std::pair<const char*, QColor>;
    for (const auto& [name, color] :
         {Token{"window", c.window}, Token{"surface", c.surface}, Token{"text", c.text},
          Token{"muted", c.muted}, Token{"border", c.border}, Token{"grid", c.grid},
          Token{"accent", c.accent}, Token{"on-accent", c.onAccent}, Token{"danger", c.danger},
          Token{"warning", c.warning}, Token{"disabled", blend(c.muted, c.window, 0.4)},
          Token{"accent-hover", blend(c.accent, c.text, 0.18)},
          Token{"accent-tint", blend(c.surface, c.accent, 0.11)},
          Token{"danger-tint", blend(c.surface, c.danger, 0.11)}}) {
        sheet.replace(QString("var(--%1)").arg(name), color.name());
    }
    return sheet.replace("var(--small-type)", QString("%1pt").arg(8 * typeScale()));
}

} // namespace

void applyTheme(Theme theme) {
    // Qt 6.4 cannot be asked for the colour scheme, so it is read from the palette that we start with.
    static const bool systemIsDark = [] {
        const bool dark = QApplication::palette().window().color().lightness() < 128;
        QApplication::setStyle(new FlatStyle);
        return dark;
    }();
    current() =
        theme == Theme::Dark || (theme == Theme::System && systemIsDark) ? darkColors() : lightColors();
    QApplication::setPalette(paletteOf(current()));
    qApp->setStyleSheet(styleSheetOf(current()));
}

void setTypeScale(double scale) {
    static const QFont usual = QApplication::font();
    currentScale() = scale;
    QFont font = usual;
    font.setPointSizeF(usual.pointSizeF() * scale);
    QApplication::setFont(font);
    qApp->setStyleSheet(styleSheetOf(current()));
    for (const auto& [owner, fit] : std::vector(followers())) {
        if (owner) {
            fit();
        }
    }
}

void followTypeScale(QObject* owner, const std::function<void()>& fit) {
    std::erase_if(followers(), [](const Follower& follower) { return !follower.first; });
    followers().emplace_back(owner, fit);
    fit();
}

double typeScale() { return currentScale(); }

double lineScale() { return typeScale() > 1 ? 1.4 * typeScale() : 1; }

Theme savedTheme() {
    const qsizetype index = themeNames().indexOf(QSettings().value("theme").toString());
    return index < 0 ? Theme::System : static_cast<Theme>(index);
}

void saveTheme(Theme theme) { QSettings().setValue("theme", themeNames().at(static_cast<int>(theme))); }

const Colors& colors() { return current(); }

QColor groupColor(std::size_t index, std::size_t count) {
    const std::array stops{colors().runs[2], colors().accent, colors().good, colors().runs[0]};
    const double place =
        count < 2 ? 1 : static_cast<double>(index * (stops.size() - 1)) / static_cast<double>(count - 1);
    const std::size_t from = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return blend(stops[from], stops[from + 1], place - static_cast<double>(from));
}

QColor withAlpha(QColor color, double alpha) {
    color.setAlphaF(static_cast<float>(alpha));
    return color;
}

QColor blend(const QColor& from, const QColor& to, double share) {
    const auto mix = [&](int a, int b) { return qRound(a + (b - a) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

} // namespace lrlab::ui
