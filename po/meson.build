i18n.gettext(meson.project_name(), preset: 'glib', args: '--keyword=cls_message_new_plural:1,2')
