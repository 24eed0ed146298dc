#pragma once

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

// Small widgets in lrlab's look. A `role` names a look in resources/style.qss.
namespace lrlab::ui {

/// Sets a property that the style sheet reads, and restyles the widget.
void setStyleProperty(QWidget* widget, const char* name, const QVariant& value);

/// Keeps the widget's type at that multiple of the application's.
void setRelativeFont(QWidget* widget, double factor);
/// Keeps the widget as wide as the text and `extra` pixels.
void setWidthOfText(QWidget* widget, const QString& text, int extra);

/// Its text is never read as HTML.
QLabel* makeLabel(const char* role, const QString& text = {});
QLabel* makeHeading(const QString& text);
QPushButton* makeButton(const char* objectName, const char* role, const QString& text,
                        const QString& toolTip);
/// A button that mirrors the action.
QPushButton* makeButton(QAction* action, const char* role);
/// A check box that mirrors the action.
QCheckBox* makeCheckBox(QAction* action);
/// What a page concludes. It has room for two lines, so that the page holds still as the text changes.
QLabel* makeVerdict(const char* objectName);
/// For a verdict in rich text: the answer in bold, and the rest.
QString stressed(const QString& answer, const QString& rest);
/// From 0 to 100, of which `first` is the share to start at.
QSlider* makeSmoothingSlider(const char* objectName, double first);
QFrame* makeFrame(const char* role);
QFont codeFont();
QIcon swatch(const QColor& color);

QBoxLayout* makeBox(QBoxLayout::Direction direction, QMargins margins, int spacing,
                    QWidget* parent = nullptr);

/// A dialog's buttons, at the right.
QBoxLayout* makeButtonRow(const QList<QPushButton*>& buttons);

/// A slider on which a click goes straight to its place, and not a page towards it.
class Scrubber : public QSlider {
public:
    Scrubber(const QString& objectName, const QString& title, const QString& toolTip);

protected:
    void mousePressEvent(QMouseEvent* event) override;
};

/// A combo box that the wheel scrolls past and does not change.
class ChoiceBox : public QComboBox {
public:
    explicit ChoiceBox(QWidget* parent = nullptr);

    /// The list is as wide as its longest choice, even where the box is not.
    void showPopup() override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
};

} // namespace lrlab::ui
