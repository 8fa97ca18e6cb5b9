import { Inbox } from '../../components/inbox/inbox';
import { mount } from '../../components/shared/mount';

mount(<Inbox surface="panel" />);
