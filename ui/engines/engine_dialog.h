#pragma once

#include "core/schema/spec.h"

#include <QDialog>

class QLabel;

namespace lrlab::ui {

class Engines;
class Form;

/// Adds an engine to the user's settings, or edits or removes one.
class EngineDialog : public QDialog {
    Q_OBJECT
public:
    /// An engine with no name yet is a new one, which is then chosen.
    static void open(Engines& engines, const Spec& engine, QWidget* parent);

private:
    EngineDialog(Engines& engines, const Spec& engine, QWidget* parent);
    void refresh();
    void save();

    Engines& engines_;
    Spec engine_;
    std::string oldName_;
    Form* form_;
    QLabel* command_;
    QLabel* error_;
};

} // namespace lrlab::ui
