#pragma once

#include "ui/lab/lab.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;
class QProgressBar;

namespace lrlab::ui {

class Form;

/// Asks which script to run and with which Python. Its button is the user's yes to running it.
class ScriptDialog : public QDialog {
    Q_OBJECT
public:
    /// May throw an InputError, which the dialog shows.
    using Use = std::function<void(const Spec& model, const Description&)>;

    static QDialog* open(Lab& lab, const Spec& model, Use use, QWidget* parent);

    void reject() override;

private:
    ScriptDialog(Lab& lab, const Spec& model, Use use, QWidget* parent);
    void refresh();
    void showScript();
    void run();
    void collect();
    void report(const char* role, const QString& text);

    Lab& lab_;
    Spec model_;
    QString interpreter_;
    Use use_;
    DescribeRequestPtr request_;
    Form* form_;
    QLabel* caption_;
    /// The script, an example of one, or a traceback.
    QPlainTextEdit* code_;
    QProgressBar* progress_;
    QLabel* state_;
    QPushButton* run_;
};

} // namespace lrlab::ui
