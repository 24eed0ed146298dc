#pragma once

#include "ui/document/document.h"

#include <QWidget>

class QComboBox;

namespace lrlab::ui {

class Form;

/// Above the landscape: which surface, and its condition number, formula and noise.
class SurfaceBar : public QWidget {
    Q_OBJECT
public:
    /// `trailing` stand at the right.
    SurfaceBar(Document& document, const QList<QWidget*>& trailing);

    void refresh();

signals:
    /// The user chose another function. With `ofModel`, the race took a model's place.
    void chosen(bool ofModel);
    void problem(const QString& message);

private:
    class FieldSlider;

    void choose(const std::string& name);

    Document& document_;
    QComboBox* function_;
    FieldSlider* condition_;
    FieldSlider* noise_;
    Form* formula_;
    /// The design whose place a race took.
    std::optional<Project> replaced_;
};

} // namespace lrlab::ui
