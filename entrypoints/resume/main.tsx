import { Resume } from '../../components/resume/resume';
import { mount } from '../../components/shared/mount';

const query = new URLSearchParams(location.search);

mount(<Resume provider={query.get('provider') ?? ''} thread={query.get('thread') ?? ''} />);
