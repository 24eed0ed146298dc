#include "ui/widgets/history_box.h"

#include <QMessageBox>

namespace lrlab::ui {

HistoryBox::HistoryBox(const QString& objectName, const QString& noun)
    : choices_(new ChoiceBox), remove_(makeButton(qPrintable(objectName + "Remove"), "link", tr("Remove"),
                                                  tr("Deletes this %1 from the project").arg(noun))) {
    choices_->setObjectName(objectName);
    choices_->setAccessibleName(tr("Which %1 is shown").arg(noun));
    choices_->setToolTip(tr("Each %1 is kept with the project. Choose the one to show").arg(noun));
    choices_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choices_->setMinimumContentsLength(16);
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 4, this);
    row->addWidget(choices_);
    row->addWidget(remove_);
    hide();
    connect(choices_, &QComboBox::activated, this, [this] { emit chosen(choices_->currentData().toInt()); });
    connect(remove_, &QPushButton::clicked, this, [this, noun] {
        QMessageBox question(QMessageBox::Question, tr("Remove"),
                             tr("Remove this %1? That cannot be undone.").arg(noun),
                             QMessageBox::Discard | QMessageBox::Cancel, window());
        question.button(QMessageBox::Discard)->setText(tr("Remove"));
        question.setDefaultButton(QMessageBox::Cancel);
        if (question.exec() == QMessageBox::Discard) {
            emit removalWanted();
        }
    });
}

void HistoryBox::setItems(const Items& items, int shown) {
    if (std::exchange(items_, items) != items) {
        choices_->clear();
        for (const auto& [number, title] : items) {
            choices_->insertItem(0, QString("%1: %2").arg(choices_->count() + 1).arg(title), number);
        }
    }
    choices_->setCurrentIndex(choices_->findData(shown));
    remove_->setEnabled(shown != 0);
    setVisible(!items.isEmpty());
}

} // namespace lrlab::ui
