name: mailbox
root: {emails: "[]Email", folders: "[]Folder", contacts: "[]Contact"}
entities:
  Email: {subject: string, sender: Contact, folder: Folder, read: bool, starred: bool, sizeKb: int, attachments: int, received: time, label: Label}
  Folder: {name: string}
  Contact: {name: string, company: string, blocked: bool}
enums:
  Label: [WORK, PERSONAL, FINANCE]
methods:
  - {name: deleteEmails, phrases: [delete, trash], params: ["[]Email"]}
  - {name: archiveEmails, phrases: [archive], params: ["[]Email"]}
  - {name: markRead, phrases: [mark as read], params: ["[]Email"]}
  - {name: markUnread, phrases: [mark as unread], params: ["[]Email"]}
  - {name: starEmails, phrases: [star, flag], params: ["[]Email"]}
  - {name: unstarEmails, phrases: [unstar], params: ["[]Email"]}
  - {name: moveEmails, phrases: [move, file], params: ["[]Email", Folder]}
  - {name: labelEmails, phrases: [label, tag], params: ["[]Email", Label]}
  - {name: forwardEmail, phrases: [forward], params: [Email, Contact]}
  - {name: blockContact, phrases: [block], params: [Contact]}
  - {name: renameFolder, phrases: [rename], params: [Folder, string]}
  - {name: createFolder, phrases: [create folder], params: [string]}
