#include "ui/widgets/tensor_chooser.h"

#include <QCollator>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "engine/io/open.h"
#include "ui/base/strings.h"
#include "ui/widgets/widgets.h"

namespace matlens {

TensorChooser::TensorChooser(QWidget* parent, const QString& path, const Contents& contents)
    : QDialog(parent), list_(new QTreeWidget) {
  setObjectName("tensorChooser");
  setWindowTitle(tr("Choose a tensor of %1").arg(QFileInfo(path).fileName()));
  resize(620, 460);
  auto* search = new QLineEdit;
  search->setObjectName("tensorSearch");
  search->setAccessibleName(tr("Search the tensors"));
  search->setPlaceholderText(tr("Search by name, shape or type"));

  QList<QTreeWidgetItem*> items;
  for (const auto& [name, tensor] : contents) {
    items.append(new QTreeWidgetItem({qt(name), tensor ? qt(formatShape(tensor->shape)) : QString(),
                                      tensor ? qt(elementTypeName(*tensor)) : tr("unreadable")}));
  }
  QCollator order(QLocale::English);
  order.setNumericMode(true);  // Layer 2 comes before layer 10.
  std::ranges::stable_sort(items, order, [](const QTreeWidgetItem* item) { return item->text(0); });
  list_->setAccessibleName(tr("Tensors"));
  list_->setHeaderLabels({tr("Name"), tr("Shape"), tr("Type")});
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  list_->addTopLevelItems(items);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->setColumnWidth(1, 150);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  auto* layout = makeLayout<QVBoxLayout>(this, {12, 12, 12, 12}, 8);
  layout->addWidget(search);
  layout->addWidget(list_, 1);
  layout->addWidget(buttons);

  connect(search, &QLineEdit::textChanged, this, &TensorChooser::filter);
  connect(list_, &QTreeWidget::itemActivated, this, &QDialog::accept);
  connect(list_, &QTreeWidget::currentItemChanged, buttons, [buttons](const QTreeWidgetItem* item) {
    buttons->button(QDialogButtonBox::Ok)->setEnabled(item != nullptr);
  });
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  filter({});
}

QString TensorChooser::name() const {
  return list_->currentItem() != nullptr ? list_->currentItem()->text(0) : QString();
}

void TensorChooser::filter(const QString& words) {
  const QStringList parts = words.split(' ', Qt::SkipEmptyParts);
  QTreeWidgetItem* first = nullptr;
  for (int row = 0; row < list_->topLevelItemCount(); ++row) {
    QTreeWidgetItem* item = list_->topLevelItem(row);
    const QString text = item->text(0) + ' ' + item->text(1) + ' ' + item->text(2);
    item->setHidden(!std::ranges::all_of(
        parts, [&](const QString& part) { return text.contains(part, Qt::CaseInsensitive); }));
    if (first == nullptr && !item->isHidden()) first = item;
  }
  list_->setCurrentItem(first);
}

QString chooseTensor(QWidget* parent, const QString& path) {
  const Result<Contents> contents = listTensors(path.toStdString());
  if (!contents || contents->size() < 2) return path;
  TensorChooser chooser(parent, path, *contents);
  return chooser.exec() == QDialog::Accepted ? path + ":" + chooser.name() : QString();
}

QString chooseTensorFile(QWidget* parent, const QString& title) {
  const QString path = QFileDialog::getOpenFileName(
      parent, title, {},
      QObject::tr("Tensors (*.npy *.npz *.safetensors *.csv *.tsv *.txt *.bin);;All files (*)"));
  return path.isEmpty() ? path : chooseTensor(parent, path);
}

}  // namespace matlens
