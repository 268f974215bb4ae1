;; Plays a user on sum.mlir, and prints what it met as JSON.  -*- lexical-binding: t -*-
(require 'eglot)

(defun await (what test)
  (let ((deadline (+ (float-time) 120)))
    (while (not (funcall test))
      (when (> (float-time) deadline) (error "Waited in vain for %s" what))
      (accept-process-output nil 0.02))
    (funcall test)))

(defun reported (words)
  (seq-find (lambda (found) (string-search words (flymake-diagnostic-text found))) (flymake-diagnostics)))

(defun go-to (text)
  (goto-char (point-min))
  (search-forward text)
  (goto-char (match-beginning 0)))

(defun choose (title)
  (let ((titled (lambda (action) (string-search title (plist-get action :title)))))
    (eglot-execute (eglot-current-server) (seq-find titled (eglot-code-actions (point) (point))))))

(defun shown-by (eldoc-function)
  (let (shown)
    (funcall eldoc-function (lambda (text &rest _) (setq shown text)))
    (await eldoc-function (lambda () shown))))

(setq eglot-sync-connect 120)
(switch-to-buffer (find-file "sum.mlir"))
;; In batch mode, no command loop runs the hook and no idle timer starts Flymake.
(run-hooks 'post-command-hook)
(flymake-start)
(let* ((mistake (await "an error" (lambda () (reported "did you mean"))))
       (underlined (buffer-substring (flymake-diagnostic-beg mistake) (flymake-diagnostic-end mistake)))
       (signature (progn (go-to "%scael") (shown-by #'eglot-signature-eldoc-function)))
       (hover (progn (choose "%scale") (go-to "%scale") (shown-by #'eglot-hover-eldoc-function))))
  (eglot-rename "%factor")
  (go-to "affine.for")
  (choose "lower-affine")
  (save-buffer)
  (await "a second opinion" (lambda () (reported "from my-opt")))
  (princ (json-encode `((underlined . ,underlined) (signature . ,signature) (hover . ,hover)))))
