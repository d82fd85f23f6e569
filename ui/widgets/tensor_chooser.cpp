#include "ui/widgets/tensor_chooser.h"

#include <QAction>
#include <QCollator>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QTreeWidget>

#include "engine/io/contents.h"
#include "engine/io/open.h"

namespace matlens {
namespace {

QTreeWidget* makeList(const Contents& contents) {
  QList<QTreeWidgetItem*> items;
  for (const auto& [name, tensor] : contents) {
    items.append(new QTreeWidgetItem({qt(name), tensor ? qt(formatShape(tensor->shape)) : QString(),
                                      tensor ? qt(elementTypeName(*tensor)) : tr("unreadable")}));
  }
  QCollator order(QLocale::English);
  order.setNumericMode(true);  // Layer 2 comes before layer 10.
  std::ranges::stable_sort(items, order, [](const QTreeWidgetItem* item) { return item->text(0); });
  QTreeWidget* list = named({}, new QTreeWidget, tr("Tensors"));
  list->setHeaderLabels({tr("Name"), tr("Shape"), tr("Type")});
  list->setRootIsDecorated(false);
  list->setUniformRowHeights(true);
  list->addTopLevelItems(items);
  list->header()->setStretchLastSection(false);
  list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list->setColumnWidth(1, 150);
  return list;
}

/// Leaves the rows that have all the words, and selects the first.
void filter(QTreeWidget* list, const QString& words) {
  const QStringList parts = words.split(' ', Qt::SkipEmptyParts);
  QTreeWidgetItem* first = nullptr;
  for (int row = 0; row < list->topLevelItemCount(); ++row) {
    QTreeWidgetItem* item = list->topLevelItem(row);
    const QString text = item->text(0) + ' ' + item->text(1) + ' ' + item->text(2);
    item->setHidden(!std::ranges::all_of(
        parts, [&](const QString& part) { return text.contains(part, Qt::CaseInsensitive); }));
    if (first == nullptr && !item->isHidden()) first = item;
  }
  list->setCurrentItem(first);
}

}  // namespace

QString chooseTensor(QWidget* parent, const QString& path) {
  const Result<Contents> contents = listTensors(path.toStdString());
  if (!contents || contents->size() < 2) return path;
  QDialog dialog(parent);
  dialog.setWindowTitle(tr("Choose a tensor of %1").arg(QFileInfo(path).fileName()));
  dialog.resize(620, 460);
  QLineEdit* search = named("tensorSearch", new QLineEdit, tr("Search the tensors"));
  search->setPlaceholderText(tr("Search by name, shape or type"));
  QTreeWidget* list = makeList(*contents);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  makeColumn(&dialog, {12, 12, 12, 12}, 8, {search, {list, 1}, buttons});

  QObject::connect(search, &QLineEdit::textChanged, list, [=] { filter(list, search->text()); });
  QObject::connect(list, &QTreeWidget::itemActivated, &dialog, &QDialog::accept);
  QObject::connect(list, &QTreeWidget::currentItemChanged, buttons,
                   [=](const QTreeWidgetItem* item) {
                     buttons->button(QDialogButtonBox::Ok)->setEnabled(item != nullptr);
                   });
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  filter(list, {});
  return dialog.exec() == QDialog::Accepted ? path + ":" + list->currentItem()->text(0) : QString();
}

void addTensorChooser(QLineEdit& field, const QString& purpose, const QString& title,
                      const std::function<void(const QString&)>& take) {
  QAction* browse = field.addAction(QIcon(":/icons/folder.svg"), QLineEdit::TrailingPosition);
  browse->setText(purpose);
  QObject::connect(browse, &QAction::triggered, &field, [&field, title, take] {
    const QString path = QFileDialog::getOpenFileName(
        field.parentWidget(), title, {},
        tr("Tensors (*.npy *.npz *.safetensors *.csv *.tsv *.txt *.bin);;All files (*)"));
    const QString operand = path.isEmpty() ? path : chooseTensor(field.parentWidget(), path);
    if (!operand.isEmpty()) take(operand);
  });
}

}  // namespace matlens
