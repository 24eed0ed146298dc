#pragma once

#include "ui/transfer/export_form.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace lrlab::ui {

class NearestPlot;

/// Asks about the real run, previews the export, and copies or saves it.
class ExportDialog : public QDialog {
public:
    /// `projectPath` is empty for a project that has no file. `choices` must outlive the dialog.
    ExportDialog(PlanPtr plan, QString projectPath, ExportChoices& choices, QWidget* parent = nullptr);
    ~ExportDialog() override;

    void done(int result) override;

private:
    QWidget* makeRefusalPage();
    QWidget* makePreviewPage();
    void refresh();
    void showPreview();
    void showRefusal(const QString& why, const std::string& nearest, bool approximable);
    /// False, with a message, while a field holds text that was refused.
    bool ready();
    void copy();
    void save();
    void report(const char* role, const QString& text);

    PlanPtr plan_;
    QString projectPath_;
    ExportChoices& choices_;
    /// Empty while it is refused.
    std::optional<Export> export_;
    Form* form_;
    QCheckBox* approximate_;
    QPlainTextEdit* preview_;
    QPlainTextEdit* usage_;
    QPlainTextEdit* notices_;
    NearestPlot* plot_ = nullptr;
    QWidget* previewPage_ = nullptr;
    QWidget* usageBox_ = nullptr;
    QWidget* refusalPage_ = nullptr;
    QLabel* resuming_;
    QLabel* refusal_;
    QPushButton* nearest_;
    QPushButton* allow_;
    QLabel* outcome_;
    QPushButton* save_;
    QPushButton* copy_;
    bool saving_ = false;
};

} // namespace lrlab::ui
