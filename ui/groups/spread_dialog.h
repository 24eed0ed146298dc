#pragma once

#include "ui/document/document.h"

#include <QDialog>

class QLabel;

namespace lrlab::ui {

class Form;

/// Spreads rates over the selected groups, or over all when only one is selected. The plots show the result
/// as it is typed, and accepting it is one undo step.
class SpreadDialog : public QDialog {
    Q_OBJECT
public:
    /// A lone group is split by block first. Throws an InputError when it cannot be.
    SpreadDialog(Document& document, QWidget* parent);

    void done(int result) override;

private:
    struct Settings {
        bool byBlock = false;
        double first = 0;
        double last = 0;
        double factor = 0.8;
    };

    Project spread(const Settings& settings) const;
    void apply(const Settings& settings);

    Document& document_;
    PlanPtr base_;
    GroupIndices groups_;
    Settings settings_;
    Form* form_;
    QLabel* summary_;
};

} // namespace lrlab::ui
